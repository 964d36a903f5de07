// Tells a trace what the program asks for. When there is no trace, each of these only tests a pointer.
#pragma once

#include <functional>
#include <variant>

#include "../../../trace/recorder.h"
#include "../engine/memory.h"
#include "cuda_runtime.h"
#include "warpbench_cpu/site.h"

namespace warpbench::cpu {

// Every function of the API starts with one. Those that it makes by calling other functions do nothing.
class TracedCall {
 public:
  explicit TracedCall(const char *name, Site site = {}) {
    if (trace::Recorder::get()) begin(name, site);
  }
  ~TracedCall() {
    if (isOutermost) end();
  }
  TracedCall(const TracedCall &) = delete;
  TracedCall &operator=(const TracedCall &) = delete;

 private:
  bool isOutermost = false;

  void begin(const char *name, Site site);
  static void end();
};

struct TracedKernel {
  const Kernel *kernel;
  dim3 grid, block;
  size_t sharedBytes;
};

struct TracedTransfer {
  // Null for a memset.
  const void *from;
  const void *to;
  size_t bytes;
};

using TracedWork = std::variant<std::monostate, TracedKernel, TracedTransfer>;

// These belong to the call that the thread is in.

void traceFailure(cudaError_t error);
// Stream 0 is the default stream.
void runTraced(const std::function<void()> &work, const TracedWork &described, unsigned stream);
// Gives its number.
unsigned traceNewStream();
void traceAllocation(const void *start, size_t bytes, MemoryKind kind, size_t pitchBytes = 0);
bool releaseTraced(const void *start, MemoryKind kind);
void traceReset();

}  // namespace warpbench::cpu
