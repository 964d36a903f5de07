#include "debugger.h"

#include <stdio.h>

#include <utility>

#include "device_launch_parameters.h"

// Each has a different effect, so that no compiler drops it or merges it with another.
#ifdef _MSC_VER
#define WARPBENCH_HOOK(name) \
  __declspec(noinline) void name() { lastHook = __LINE__; }
#else
#define WARPBENCH_HOOK(name) \
  __attribute__((noinline)) void name() { lastHook = __LINE__; }
#endif

static volatile int lastHook;

extern "C" {
warpbench::cpu::debugger::State warpbench_debugger;
char warpbench_debugger_message[4096];

WARPBENCH_HOOK(warpbench_debugger_on_change)
WARPBENCH_HOOK(warpbench_debugger_on_launch_end)
WARPBENCH_HOOK(warpbench_debugger_on_error)
WARPBENCH_HOOK(warpbench_debugger_on_thread_start)
}

namespace warpbench::cpu::debugger {
namespace {

// The debugger reads and writes memory during a hook, which the compiler cannot know.
void stopAt(void (*hook)()) {
  void (*const volatile unknown)() = hook;
  unknown();
}

bool admits(const Filter &filter) {
  const uint32_t coordinates[] = {threadIdx.x,
                                  threadIdx.y,
                                  threadIdx.z,
                                  blockIdx.x,
                                  blockIdx.y,
                                  blockIdx.z,
                                  blockIdx.x * blockDim.x + threadIdx.x,
                                  blockIdx.y * blockDim.y + threadIdx.y,
                                  blockIdx.z * blockDim.z + threadIdx.z};
  const uint32_t *value = coordinates;
  for (const auto &range : filter.ranges) {
    if (*value < range.low || *value > range.high) return false;
    value++;
  }
  return true;
}

}  // namespace

void launchBegins() {
  static bool hasLaunched = false;
  if (!std::exchange(hasLaunched, true)) stopAt(warpbench_debugger_on_change);
}

void launchEnds() {
  warpbench_debugger.runningThread = 0;
  stopAt(warpbench_debugger_on_launch_end);
}

void threadResumes(unsigned rank) {
  // Removing a breakpoint and putting it back costs as much as testing its condition about this many times.
  constexpr unsigned patience = 32;
  static unsigned misses[maxFilters];
  State &state = warpbench_debugger;
  state.runningThread = rank + 1;
  uint32_t armed = state.armed;
  for (unsigned index = 0; index < state.filterCount; index++) {
    if (admits(state.filters[index])) {
      armed |= 1u << index;
      misses[index] = 0;
    } else if (++misses[index] > patience) {
      armed &= ~(1u << index);
    }
  }
  if (std::exchange(state.armed, armed) != armed) stopAt(warpbench_debugger_on_change);
}

void errorFound(const std::string &text) {
  snprintf(warpbench_debugger_message, sizeof warpbench_debugger_message, "%s", text.c_str());
  stopAt(warpbench_debugger_on_error);
}

}  // namespace warpbench::cpu::debugger
