// Takes what the GPU did from CUPTI's buffers, and sees that little is left in them however the program ends.
#pragma once

#include <cupti.h>
#include <errno.h>
#include <signal.h>

#include <thread>

#include "../kernel_name.h"
#include "../recorder.h"

namespace warpbench::trace::activities {

// CUPTI hands a buffer back only once all the work in it has finished, so a small one loses less.
constexpr size_t bufferBytes = 512 * 1024;
constexpr unsigned tickMs = 10, ticksBetweenFlushes = 20, graceMs = 500;

inline std::atomic<int> lentBuffers{0};
// The copy that takes a snapshot is not the program's.
inline std::atomic<uint64_t> ownCopyStartNs{UINT64_MAX}, ownCopyEndNs{UINT64_MAX};

template <typename Activity>
Work workOf(const Activity &done) {
  return {0, done.correlationId, double(done.start), double(done.end), done.deviceId, done.streamId};
}

inline Direction directionOf(uint8_t kind) {
  switch (kind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
      return Direction::hostToDevice;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
      return Direction::deviceToHost;
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH:
      return Direction::hostToHost;
    default:
      return Direction::deviceToDevice;
  }
}

inline const std::string &nameOf(const char *symbol) {
  static auto &mutex = *new std::mutex;
  static auto &names = *new std::map<std::string, std::string, std::less<>>;
  const std::lock_guard lock(mutex);
  if (const auto known = names.find(symbol); known != names.end()) return known->second;
  char *const demangled = demangleKernel(symbol);
  const std::string &name = names[symbol] = demangled ? demangled : symbol;
  free(demangled);
  return name;
}

// Each release of CUPTI has newer records, which start as these old ones do.
inline void record(const CUpti_Activity *activity) {
  Recorder &recorder = *Recorder::get();
  if (activity->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    const auto &kernel = *reinterpret_cast<const CUpti_ActivityKernel4 *>(activity);
    recorder.addLaunch({workOf(kernel),
                        0,
                        kernel.registersPerThread,
                        {uint32_t(kernel.gridX), uint32_t(kernel.gridY), uint32_t(kernel.gridZ)},
                        {uint32_t(kernel.blockX), uint32_t(kernel.blockY), uint32_t(kernel.blockZ)},
                        uint32_t(kernel.staticSharedMemory + kernel.dynamicSharedMemory),
                        0},
                       nameOf(kernel.name ? kernel.name : ""));
  } else if (activity->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    const auto &copy = *reinterpret_cast<const CUpti_ActivityMemcpy *>(activity);
    if (copy.end > ownCopyStartNs && copy.start < ownCopyEndNs && directionOf(copy.copyKind) != Direction::hostToDevice)
      return;
    recorder.addTransfer({workOf(copy), double(copy.bytes), directionOf(copy.copyKind), 0});
  } else if (activity->kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
    const auto &copy = *reinterpret_cast<const CUpti_ActivityMemcpyPtoP *>(activity);
    recorder.addTransfer({workOf(copy), double(copy.bytes), Direction::deviceToDevice, 0});
  } else if (activity->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    const auto &fill = *reinterpret_cast<const CUpti_ActivityMemset *>(activity);
    recorder.addTransfer({workOf(fill), double(fill.bytes), Direction::set, 0});
  }
}

inline void CUPTIAPI lendBuffer(uint8_t **buffer, size_t *bytes, size_t *maxRecords) {
  *buffer = static_cast<uint8_t *>(malloc(bufferBytes));
  *bytes = *buffer ? bufferBytes : 0;
  *maxRecords = 0;
  if (*buffer) lentBuffers++;
}

inline void CUPTIAPI takeBuffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t, size_t usedBytes) {
  for (CUpti_Activity *next = nullptr; cuptiActivityGetNextRecord(buffer, usedBytes, &next) == CUPTI_SUCCESS;)
    record(next);
  free(buffer);
  lentBuffers--;
  size_t dropped = 0;
  cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
  if (dropped > 0) Recorder::get()->addProblem(Problem::dropped, "");
}

inline void pauseForTick() {
  const timespec tick = {0, tickMs * 1000000};
  nanosleep(&tick, nullptr);
}

// Gives work that is under way a moment to finish. Waiting for the device could take for ever.
inline void flushEverything() {
  for (const uint64_t limitNs = nowNs() + graceMs * 1000000; nowNs() < limitNs; pauseForTick()) {
    if (cuptiActivityFlushAll(0) != CUPTI_SUCCESS || lentBuffers <= 0) break;
  }
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

inline std::atomic<bool> isEnding{false}, hasEnded{false};
inline uint32_t owner;

inline void flushUntilEnd() {
  for (unsigned tick = 1; !isEnding; tick++) {
    pauseForTick();
    if (tick % ticksBetweenFlushes == 0) cuptiActivityFlushAll(0);
  }
  flushEverything();
  hasEnded = true;
}

// Safe in a signal handler. The wait has a limit, since the thread that crashed may hold a lock of CUPTI's.
inline void end() {
  if (processId() != owner) return;
  isEnding = true;
  for (unsigned waitedMs = 0; !hasEnded && waitedMs < 10 * graceMs; waitedMs += tickMs) pauseForTick();
}

inline void endWithSignal(int number) {
  end();
  signal(number, SIG_DFL);
  raise(number);
}

// A signal that the program handles or ignores is left to it.
inline void watchForEnd() {
  owner = processId();
  sigset_t all, earlier;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &earlier);
  std::thread(flushUntilEnd).detach();
  pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
  atexit(end);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
    struct sigaction action = {};
    if (sigaction(number, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = endWithSignal;
    sigaction(number, &action, nullptr);
  }
}

inline CUptiResult start() {
  if (const CUptiResult error = cuptiActivityRegisterTimestampCallback(nowNs)) return error;
  if (const CUptiResult error = cuptiActivityRegisterCallbacks(lendBuffer, takeBuffer)) return error;
  for (const CUpti_ActivityKind kind : {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                        CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET}) {
    if (const CUptiResult error = cuptiActivityEnable(kind)) return error;
  }
  watchForEnd();
  return CUPTI_SUCCESS;
}

}  // namespace warpbench::trace::activities
