// Linked into what is built for a GPU, to report a failed launch that the program never asks about, as the CPU device
// does. The linker sends the calls below here. Nothing in this file changes the program's last error.
// It keeps to the C library's headers, which compile at once.
#ifndef WARPBENCH_NO_GUARD

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "failed_launch.h"

namespace {

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
// The latest of each thread, until the program asks; and those that have been reported.
Failure *unchecked, *reported;
pid_t owner;
__thread bool hasUnchecked;

// Takes the failure over. Each line is reported once.
void report(Failure *failure) {
  for (const Failure *earlier = reported; earlier; earlier = earlier->next) {
    if (earlier->line == failure->line) return free(failure);
  }
  failure->next = reported;
  reported = failure;
  print(*failure);
}

// This thread's, if it has one.
Failure *takeUnchecked() {
  hasUnchecked = false;
  for (Failure **link = &unchecked; *link; link = &(*link)->next) {
    Failure *const failure = *link;
    if (!pthread_equal(failure->thread, pthread_self())) continue;
    *link = failure->next;
    return failure;
  }
  return nullptr;
}

void markChecked() {
  if (!hasUnchecked) return;
  pthread_mutex_lock(&mutex);
  free(takeUnchecked());
  pthread_mutex_unlock(&mutex);
}

// Launches nest when one is made while another's arguments are worked out.
constexpr unsigned maxNesting = 8;
__thread void *configuredLines[maxNesting], *launchingLine;
__thread unsigned nesting;

void tellTracer([[maybe_unused]] void *line) {
#ifdef WARPBENCH_TRACED
  static __thread void *listener;
  // The driver loads the tracer during the program's first call.
  if (const char *path = listener ? nullptr : getenv("CUDA_INJECTION64_PATH")) {
    if (void *tracer = dlopen(path, RTLD_LAZY | RTLD_NOLOAD)) listener = dlsym(tracer, "warpbench_trace_launching");
  }
  if (listener) reinterpret_cast<void (*)(const void *)>(listener)(line);
#endif
}

}  // namespace

#pragma GCC visibility push(hidden)
extern "C" {

// A program that wraps one of these itself keeps its own wrapper.
#define WARPBENCH_WRAPPER __attribute__((weak))
#define WARPBENCH_REAL __attribute__((visibility("default")))
WARPBENCH_REAL cudaError_t __real_cudaGetLastError();
WARPBENCH_REAL cudaError_t __real_cudaPeekAtLastError();
WARPBENCH_REAL unsigned __real___cudaPushCallConfiguration(dim3, dim3, size_t, cudaStream_t);
WARPBENCH_REAL cudaError_t __real___cudaPopCallConfiguration(dim3 *, dim3 *, size_t *, void *);

// With a shared runtime, the one who asked may have been another library.
static void noticeOtherChecks() {
  if (hasUnchecked && __real_cudaPeekAtLastError() == cudaSuccess) markChecked();
}

static void reportAll() {
  if (getpid() != owner) return;
  noticeOtherChecks();
  pthread_mutex_lock(&mutex);
  while (Failure *failure = unchecked) {
    unchecked = failure->next;
    report(failure);
  }
  pthread_mutex_unlock(&mutex);
}

static const int crashes[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
static volatile sig_atomic_t crash;

static void endAsCrashed(int) {
  signal(crash, SIG_DFL);
  raise(crash);
}

// The thread that crashed may hold a lock that reporting needs, so the attempt has a limit.
static void reportAtCrash(int number) {
  constexpr unsigned limitSeconds = 5;
  if (crash) return endAsCrashed(number);
  crash = number;
  signal(SIGALRM, endAsCrashed);
  alarm(limitSeconds);
  reportAll();
  endAsCrashed(number);
}

// A signal that the program handles or ignores is left to it.
static void replaceCrashHandler(void (*from)(int), void (*to)(int)) {
  for (const int number : crashes) {
    struct sigaction action = {};
    if (sigaction(number, nullptr, &action) != 0 || action.sa_handler != from) continue;
    action.sa_handler = to;
    action.sa_flags = SA_NODEFER;
    sigaction(number, &action, nullptr);
  }
}

// Also when a library is unloaded, and its handler with it.
static void reportAtExit() {
  replaceCrashHandler(reportAtCrash, SIG_DFL);
  reportAll();
}

static void noteFailure(const Failure &failure) {
  const int programsErrno = errno;
  pthread_mutex_lock(&mutex);
  if (!owner) {
    atexit(reportAtExit);
    replaceCrashHandler(SIG_DFL, reportAtCrash);
  }
  owner = getpid();
  // A program that animates never exits, so a failure is also reported when the next one replaces it.
  if (Failure *earlier = takeUnchecked()) report(earlier);
  if (Failure *kept = static_cast<Failure *>(malloc(sizeof failure))) {
    *kept = failure;
    kept->next = unchecked;
    unchecked = kept;
    hasUnchecked = true;
  }
  pthread_mutex_unlock(&mutex);
  errno = programsErrno;
}

WARPBENCH_WRAPPER cudaError_t __wrap_cudaGetLastError() {
  markChecked();
  return __real_cudaGetLastError();
}

WARPBENCH_WRAPPER cudaError_t __wrap_cudaPeekAtLastError() {
  markChecked();
  return __real_cudaPeekAtLastError();
}

WARPBENCH_WRAPPER unsigned __wrap___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                                              cudaStream_t stream) {
  configuredLines[nesting++ % maxNesting] = __builtin_return_address(0);
  return __real___cudaPushCallConfiguration(grid, block, sharedBytes, stream);
}

WARPBENCH_WRAPPER cudaError_t __wrap___cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes,
                                                                void *stream) {
  const cudaError_t error = __real___cudaPopCallConfiguration(grid, block, sharedBytes, stream);
  void *const line = nesting > 0 ? configuredLines[--nesting % maxNesting] : nullptr;
  launchingLine = error ? nullptr : line;
  return error;
}

// A program that calls one of these itself has no configuration, and gets the error as the result.
#define WARPBENCH_GUARD(launch)                                                                                   \
  WARPBENCH_REAL cudaError_t __real_##launch(const void *, dim3, dim3, void **, size_t, cudaStream_t);            \
  WARPBENCH_WRAPPER cudaError_t __wrap_##launch(const void *kernel, dim3 grid, dim3 block, void **arguments,      \
                                                size_t sharedBytes, cudaStream_t stream) {                        \
    void *const line = launchingLine;                                                                             \
    launchingLine = nullptr;                                                                                      \
    noticeOtherChecks();                                                                                          \
    tellTracer(line);                                                                                             \
    const cudaError_t error = __real_##launch(kernel, grid, block, arguments, sharedBytes, stream);               \
    tellTracer(nullptr);                                                                                          \
    if (error && line)                                                                                            \
      noteFailure({pthread_self(), error, line, __builtin_return_address(0), grid, block, sharedBytes, nullptr}); \
    return error;                                                                                                 \
  }

WARPBENCH_GUARD(cudaLaunchKernel)
WARPBENCH_GUARD(cudaLaunchKernel_ptsz)
#if CUDART_VERSION >= 13000
WARPBENCH_GUARD(__cudaLaunchKernel)
WARPBENCH_GUARD(__cudaLaunchKernel_ptsz)
#endif
}
#pragma GCC visibility pop

#endif
