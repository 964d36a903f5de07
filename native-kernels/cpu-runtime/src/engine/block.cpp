#include "block.h"

#include <string.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "debugger.h"
#include "grid.h"
#include "report.h"
#include "warpbench_cpu/compiler.h"

namespace warpbench::cpu {
namespace {

// A GPU gives a thread at most 512 KiB. Only the pages that are used take memory.
constexpr size_t threadStackBytes = 640 * 1024;

WARPBENCH_THREAD_LOCAL Block *runningBlock;

}  // namespace

WARPBENCH_THREAD_LOCAL Lane *runningLane;

void refuseToWait(Site site) {
  reportAndExit(
      "cpu-unsupported", site.file ? lineOf(site) : callersLine(),
      inKernel
          ? "the CPU device cannot synchronise threads in a function that the kernel's file does not show it calling"
          : "host code called a function that synchronises the threads of a kernel");
}

Block *Block::running() { return runningBlock; }

bool Block::prepare(const Call &given, dim3 size) {
  call = given;
  threadCount = size.x * size.y * size.z;
  warpCount = (threadCount + warpSize - 1) / warpSize;
  for (unsigned rank = 0; rank < threadCount; rank++) {
    threads[rank].index = {rank % size.x, rank / size.x % size.y, rank / size.x / size.y};
    if (!platform::restart(threads[rank].fiber, stacks[rank], threadStackBytes, threadMain)) return false;
  }
  // The frames of an abandoned block never took down the guards around their arrays.
  if (sanitizer && std::exchange(isUnfinished, false)) {
    for (const platform::Stack &stack : stacks) sanitizer->setAddressable(stack.start, stack.bytes, true);
  }
  return true;
}

void Block::run(const platform::Fiber &caller) {
  runningBlock = this;
  scheduler.fiber = caller;
  barrierSite = {};
  votes = 0;
  polls = 0;
  for (unsigned warp = 0; warp < warpCount; warp++) {
    const unsigned lanes = ~0u >> (warpSize - std::min<unsigned>(warpSize, threadCount - warp * warpSize));
    warps[warp] = {lanes, lanes, 0, 0, 0, 0, warps[warp].linked};
  }
  isUnfinished = true;
  for (unsigned warp = 0; findReadyWarp(warp);) runReady(warp);
  isUnfinished = false;
  leave();
}

void Block::leave() {
  runningBlock = nullptr;
  runningLane = nullptr;
}

// A fiber serves the same thread of every block in the launch.
void Block::threadMain() {
  for (const Call &call = runningBlock->call;; endThread()) call.runThread(call.arguments);
}

// Each lane comes back to the scheduler, so that a debugger knows which is running.
void Block::runOneByOne(unsigned index, unsigned running) {
  warps[index].linked = 0;
  forEachLane(running, [&](unsigned lane) {
    const unsigned rank = index * warpSize + lane;
    threads[rank].next = &scheduler;
    threadIdx = threads[rank].index;
    debugger::threadResumes(rank);
    enterLane(scheduler, threads[rank]);
  });
}

inline void Block::runReady(unsigned index) {
  Warp &warp = warps[index];
  Lane *lanes = threads + index * warpSize;
  const unsigned running = std::exchange(warp.ready, 0);
  Lane &first = lanes[lowestOne(running)];
  if (warpbench_debugger.isAttached) {
    runOneByOne(index, running);
  } else {
    if (std::exchange(warp.linked, running) != running) {
      Lane *last = &first;
      forEachLane(running & (running - 1), [&](unsigned lane) { last = last->next = lanes + lane; });
      last->next = &scheduler;
    }
    enterLane(scheduler, first);
  }

  // Nearly always they all stop at one place.
  uintptr_t differences = 0;
  forEachLane(running, [&](unsigned lane) {
    differences |= (lanes[lane].reason ^ first.reason) | (uintptr_t(lanes[lane].file) ^ uintptr_t(first.file));
  });
  if (!differences) return noteWaits(index, running);
  forEachLane(running, [&](unsigned lane) { noteWaits(index, 1u << lane); });
}

// For lanes that have stopped for one reason.
inline void Block::noteWaits(unsigned index, unsigned stopped) {
  Warp &warp = warps[index];
  const Lane *lanes = threads + index * warpSize;
  const Lane &first = lanes[lowestOne(stopped)];
  switch (first.wait()) {
    case Wait::votingBarrier:
      isVoting = true;
      forEachLane(stopped, [&](unsigned lane) { votes += unsigned(lanes[lane].value); });
      [[fallthrough]];
    case Wait::barrier:
      noteBarrier(first);
      warp.atBarrier |= stopped;
      break;
    case Wait::collective:
      warp.inCollective |= stopped;
      break;
    case Wait::convergence:
      warp.converging |= stopped;
      break;
    case Wait::poll:
      warp.polling |= stopped;
      break;
    case Wait::end:
      warp.live &= ~stopped;
  }
}

inline void Block::noteBarrier(const Lane &lane) {
  const Site site = lane.site();
  if (!barrierSite.file) {
    barrierSite = site;
    firstAtBarrier = &lane;
  } else if (site.line != barrierSite.line ||
             (site.file != barrierSite.file && strcmp(site.file, barrierSite.file) != 0)) {
    reportOtherBarrier(lane);
  }
}

// A warp runs for as long as it can before the next has its turn. False when every thread has ended.
bool Block::findReadyWarp(unsigned &warp) {
  while (!warps[warp].ready && !completeCollectives(warp) && !releaseEarliest(warp)) {
    if (++warp < warpCount) continue;
    warp = 0;
    if (!releaseWaiters()) return false;
  }
  return true;
}

// Called when no warp can go on by itself.
bool Block::releaseWaiters() {
  Warp *const end = warps + warpCount;
  if (std::any_of(warps, end, [](const Warp &warp) { return warp.polling; })) {
    for (Warp *warp = warps; warp != end; warp++) warp->ready = std::exchange(warp->polling, 0);
    // Threads that wait for each other in a loop have their own way of taking turns.
    if (sanitizer) sanitizer->blockSynchronizes();
    return true;
  }
  for (unsigned warp = 0; warp < warpCount; warp++) {
    if (warps[warp].inCollective) reportStuckCollective(warp);
  }
  if (!barrierSite.file) return false;
  for (Warp *warp = warps; warp != end; warp++) warp->ready = std::exchange(warp->atBarrier, 0);
  barrierSite = {};
  if (std::exchange(isVoting, false)) {
    for (unsigned rank = 0; rank < threadCount; rank++) threads[rank].result = votes;
  }
  votes = 0;
  if (sanitizer) sanitizer->blockSynchronizes();
  return true;
}

void Block::poll(Site site) {
  // Most such loops end at once, and switching is dearer than going round again.
  constexpr uint64_t pollsPerPause = 16, pollsPerCheck = 1 << 16;
  constexpr auto patience = std::chrono::seconds(10);
  if (++polls % pollsPerPause != 0) return;
  if (polls % pollsPerCheck == 0) {
    stopIfGridFailed();
    std::this_thread::yield();
    const auto now = std::chrono::steady_clock::now();
    if (polls == pollsPerCheck) pollingSince = now;
    if (now - pollingSince > patience) {
      report("warning", "endless-wait", lineOf(site),
             describeThread() +
                 " has been in this loop for 10 s. If it waits for the host, another kernel or a later block, it will "
                 "wait for ever: the CPU device runs one kernel at a time and one block on each core");
    }
  }
  suspend(*runningLane, Wait::poll);
}

std::string Block::describe(const Lane &lane) {
  threadIdx = lane.index;
  return describeThread();
}

void Block::reportOtherBarrier(const Lane &lane) const {
  reportAndExit("barrier-deadlock", lineOf(barrierSite),
                formatted("this barrier can never complete: thread %s waits here, but %s waits at another, on line %d",
                          coordinates(firstAtBarrier->index).c_str(), describe(lane).c_str(), lane.site().line));
}

void poll(Site site) {
  // In a `__host__ __device__` function, the host has nobody to wait for.
  if (!inKernel) return;
  if (!runningBlock) refuseToWait(site);
  runningBlock->poll(site);
}

}  // namespace warpbench::cpu
