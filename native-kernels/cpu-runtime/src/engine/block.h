// Runs the threads of one block on one core, each on a fiber, switching only where a thread has to wait.
#pragma once

#include <chrono>
#include <string>

#include "platform.h"
#include "sanitizer_hooks.h"
#include "warpbench_cpu/compiler.h"
#include "warpbench_cpu/lanes.h"

namespace warpbench::cpu {

template <typename Visit>
void forEachLane(unsigned lanes, Visit visit) {
  for (; lanes; lanes &= lanes - 1) visit(unsigned(lowestOne(lanes)));
}

class Block {
 public:
  // The block whose thread is running on this core, if it runs on fibers.
  static Block *running();

  // Readies the fibers for the blocks of one launch. False if there is no memory for them.
  bool prepare(const Call &call, dim3 size);
  // Runs the block that blockIdx names, from the fiber `caller`.
  void run(const platform::Fiber &caller);
  // After a block, or to abandon it.
  static void leave();

  void poll(Site site);

 private:
  // Sets of lanes. A live lane is running or in exactly one of the others.
  struct Warp {
    unsigned live, ready, atBarrier, inCollective, converging, polling;
    // Those whose `next` leads through them all.
    unsigned linked;
  };

  Call call = {};
  SanitizerHooks *const sanitizer = sanitizerHooks();
  unsigned threadCount = 0, warpCount = 0;
  bool isUnfinished = false;
  Lane scheduler, threads[maxBlockThreads];
  platform::Stack stacks[maxBlockThreads];
  Warp warps[maxBlockThreads / warpSize] = {};

  Site barrierSite = {};
  const Lane *firstAtBarrier = nullptr;
  unsigned votes = 0;
  bool isVoting = false;
  uint64_t polls = 0;
  std::chrono::steady_clock::time_point pollingSince;

  static void threadMain();
  void runReady(unsigned warp);
  void runOneByOne(unsigned warp, unsigned running);
  void noteWaits(unsigned warp, unsigned lanes);
  void noteBarrier(const Lane &lane);
  bool findReadyWarp(unsigned &warp);
  bool releaseWaiters();
  static std::string describe(const Lane &lane);
  [[noreturn]] void reportOtherBarrier(const Lane &lane) const;

  // In warp_operations.cpp.
  bool completeCollectives(unsigned warp);
  bool releaseEarliest(unsigned warp);
  [[noreturn]] void reportStuckCollective(unsigned warp) const;
};

}  // namespace warpbench::cpu
