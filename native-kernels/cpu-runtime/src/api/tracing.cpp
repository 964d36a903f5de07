#include "tracing.h"

#include <atomic>
#include <map>
#include <optional>
#include <string>

#include "errors.h"
#ifdef __GXX_ABI_VERSION
#include "../../../trace/kernel_name.h"
#endif

namespace warpbench::cpu {
namespace {

using trace::Recorder;

// As a GPU's trace has it, such as "filters::blur<float>".
std::string fullName(const Kernel &kernel) {
  std::string name = kernel.name;
#ifdef __GXX_ABI_VERSION
  // The tag's name is "Z", the function's, "E" and its own.
  const std::string tag = kernel.mangledTag() ? kernel.mangledTag() : "";
  if (char *full = trace::demangleKernel(("_" + tag.substr(0, tag.rfind('E'))).c_str())) {
    name = full;
    free(full);
  }
#endif
  return name;
}

const std::string &tracedName(const Kernel *kernel) {
  static std::mutex mutex;
  // Never destroyed, since a static destructor may launch.
  static auto &names = *new std::map<const Kernel *, std::string>;
  const std::lock_guard lock(mutex);
  std::string &name = names[kernel];
  if (name.empty()) name = fullName(*kernel);
  return name;
}

struct CurrentCall {
  trace::OpenCall open;
  cudaError_t error;
  bool hasLaunched;

  uint32_t correlation() const { return open.begun.correlation; }
};

thread_local std::optional<CurrentCall> currentCall;
std::atomic<uint32_t> callCount{0}, streamCount{0};

bool readMemory(void *to, uint64_t address, size_t bytes) {
  if (stickyError()) return false;
  const DeviceMemoryAccess access;
  memcpy(to, reinterpret_cast<const void *>(address), bytes);
  return true;
}

bool isOnDevice(const void *address) {
  const std::optional<Allocation> found = allocationAt(address);
  return found && found->kind != MemoryKind::pinned && found->kind != MemoryKind::registered;
}

trace::Direction directionOf(const TracedTransfer &transfer) {
  using trace::Direction;
  if (!transfer.from) return Direction::set;
  if (isOnDevice(transfer.from)) return isOnDevice(transfer.to) ? Direction::deviceToDevice : Direction::deviceToHost;
  return isOnDevice(transfer.to) ? Direction::hostToDevice : Direction::hostToHost;
}

trace::Memory tracedKind(MemoryKind kind) {
  if (kind == MemoryKind::managed) return trace::Memory::managed;
  if (kind == MemoryKind::pinned) return trace::Memory::pinned;
  return kind == MemoryKind::array ? trace::Memory::array : trace::Memory::device;
}

}  // namespace

void TracedCall::begin(const char *name, Site site) {
  if (currentCall) return;
  isOutermost = true;
  currentCall = {Recorder::get()->beginCall(++callCount, name, {site.file, site.line}), cudaSuccess, false};
}

void TracedCall::end() {
  const CurrentCall call = *std::exchange(currentCall, std::nullopt);
  Recorder::get()->endCall(call.open, call.error ? cudaGetErrorName(call.error) : nullptr);
  if (call.hasLaunched) Recorder::get()->countLaunch(call.open, readMemory);
}

void traceFailure(cudaError_t error) {
  if (currentCall) currentCall->error = error;
}

void runTraced(const std::function<void()> &work, const TracedWork &described, unsigned stream) {
  if (!Recorder::get() || !currentCall) return work();
  trace::Work done = {0, currentCall->correlation(), double(trace::nowNs()), 0, uint32_t(currentDevice()), stream};
  // It is written first, so that the trace shows what a program was doing when it was stopped.
  trace::Work *written = nullptr;
  if (const auto *kernel = std::get_if<TracedKernel>(&described)) {
    const dim3 grid = kernel->grid, block = kernel->block;
    written = Recorder::get()->addLaunch(
        {done, 0, 0, {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, uint32_t(kernel->sharedBytes), 0},
        tracedName(kernel->kernel));
    currentCall->hasLaunched = true;
  } else if (const auto *transfer = std::get_if<TracedTransfer>(&described)) {
    written = Recorder::get()->addTransfer({done, double(transfer->bytes), directionOf(*transfer), 0});
  }
  if (written) written->startNs = double(trace::nowNs());
  work();
  if (written) written->endNs = double(trace::nowNs());
}

unsigned traceNewStream() {
  if (!Recorder::get()) return 0;
  const uint32_t number = ++streamCount;
  Recorder::get()->addStream(number, false);
  return number;
}

void traceAllocation(const void *start, size_t bytes, MemoryKind kind, size_t pitchBytes) {
  if (!currentCall || !start) return;
  Recorder::get()->addAllocation({0, currentCall->correlation(), 0, uintptr_t(start), double(bytes), double(pitchBytes),
                                  tracedKind(kind), uint32_t(currentDevice())});
}

bool releaseTraced(const void *start, MemoryKind kind) {
  // Once it is released, another thread may be given the same address.
  if (const auto found = currentCall ? allocationAt(start) : std::nullopt; found && found->kind == kind)
    Recorder::get()->addRelease(currentCall->correlation(), uintptr_t(start));
  return release(start, kind);
}

void traceReset() {
  if (currentCall) Recorder::get()->addReset(currentCall->correlation(), uint32_t(currentDevice()));
}

}  // namespace warpbench::cpu

#ifndef __linux__
std::vector<warpbench::trace::Place> warpbench::trace::placesOf(const ReturnAddresses &stack) {
  for (size_t index = 1; index < stack.count; index++) {
    const cpu::SourceLine found = cpu::usersLine(reinterpret_cast<const void *>(stack.addresses[index] - 1));
    if (found.line > 0) return {{found.file, double(found.line), true}};
  }
  return {};
}
#endif
