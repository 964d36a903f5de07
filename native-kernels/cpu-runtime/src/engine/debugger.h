// What a debugger reads, writes and stops at, so that it can treat fibers as CUDA threads. The other side is
// core/debug/cpu-link.ts. The runtime has no debug information, so these have C names and fixed layouts.
#pragma once

#include <stdint.h>

#include <string>

namespace warpbench::cpu::debugger {

constexpr unsigned maxFilters = 32;

// The threads for which a breakpoint's condition can hold.
struct Filter {
  // Along x, y and z: threadIdx, then blockIdx, then blockIdx * blockDim + threadIdx. Both ends are included.
  struct {
    uint32_t low, high;
  } ranges[9];
};

struct State {
  // Written here: one more than the rank of the running thread in its block, or 0.
  uint32_t runningThread;
  // Written here: a bit for each filter whose breakpoint should be in place.
  uint32_t armed;
  // Written by the debugger.
  uint32_t isAttached, filterCount;
  Filter filters[maxFilters];
};

void launchBegins();
void launchEnds();
// The thread that threadIdx names is about to run.
void threadResumes(unsigned rank);
void errorFound(const std::string &text);

}  // namespace warpbench::cpu::debugger

extern "C" warpbench::cpu::debugger::State warpbench_debugger;
