// Linked into what is built for a GPU, to report a failed launch that the program never asks about, as the CPU device
// does. The linker sends the calls below here. Nothing in this file changes the program's last error.
// It keeps to the C library's headers, which compile at once.
#ifndef WARPBENCH_NO_GUARD

#include <cuda_runtime_api.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "code_place.h"
#include "kernel_name.h"

namespace {

constexpr size_t textBytes = PATH_MAX + 100;

// Return addresses: into the user's line, and into the function that nvcc generates for the kernel.
struct Failure {
  pthread_t thread;
  cudaError_t error;
  void *line, *stub;
  dim3 grid, block;
  size_t sharedBytes;
  Failure *next;
};

// What addr2line says of the call before `address`, which is a function and then a place for each level of inlining.
template <typename Reader>
void describe(void *address, Reader onFrame) {
  char path[PATH_MAX], position[32], function[textBytes], place[textBytes];
  uintptr_t offset;
  int ends[2];
  if (!warpbench::trace::findInFile(uintptr_t(address) - 1, path, offset) || pipe2(ends, O_CLOEXEC) != 0) return;
  snprintf(position, sizeof position, "%zx", size_t(offset));
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  const char *words[] = {"addr2line", "-Cfie", path, position, nullptr};
  pid_t child;
  const bool started = posix_spawnp(&child, words[0], &streams, nullptr, const_cast<char **>(words), environ) == 0;
  posix_spawn_file_actions_destroy(&streams);
  close(ends[1]);
  FILE *output = fdopen(ends[0], "r");
  while (output && fgets(function, sizeof function, output) && fgets(place, sizeof place, output))
    onFrame(function, place);
  if (output) fclose(output);
  if (started) waitpid(child, nullptr, 0);
}

void findPlace(const Failure &failure, char (&found)[textBytes]) {
  bool isKnown = false;
  describe(failure.line, [&](char *, char *place) {
    const char *colon = strrchr(place, ':');
    if (isKnown || !colon || atoi(colon + 1) <= 0) return;
    snprintf(found, textBytes, "%.*s:%d", int(colon - place), place, atoi(colon + 1));
    isKnown = true;
  });
}

// "`blur<float>`", from "__device_stub__Z4blurIfEvPT_(float*)".
void findKernel(const Failure &failure, char (&found)[textBytes]) {
  describe(failure.stub, [&](char *function, char *) {
    char *symbol = strstr(function, "__device_stub__Z");
    if (!symbol) return;
    symbol[strcspn(symbol, "(\n")] = '\0';
    char *name = warpbench::trace::demangleKernel(symbol);
    if (name) snprintf(found, textBytes, "`%s`", name);
    free(name);
  });
}

void findReason(const Failure &failure, char (&reason)[textBytes]) {
  const dim3 grid = failure.grid, block = failure.block;
  const double threads = double(block.x) * block.y * block.z;
  const cudaError_t error = failure.error;
  const char *text = cudaGetErrorString(error);
  if (error == cudaErrorIllegalAddress || error == cudaErrorAssert || error == cudaErrorLaunchTimeout ||
      (error >= cudaErrorHardwareStackError && error <= cudaErrorLaunchFailure)) {
    snprintf(reason, textBytes, "an earlier kernel failed (%s)", text);
  } else if (error != cudaErrorInvalidValue && error != cudaErrorInvalidConfiguration &&
             error != cudaErrorLaunchOutOfResources) {
    snprintf(reason, textBytes, "%s", text);
  } else if (threads > 1024) {
    snprintf(reason, textBytes, "its block has %.0f threads and the limit is 1024", threads);
  } else {
    snprintf(reason, textBytes,
             "%s, for a grid of %u x %u x %u, a block of %u x %u x %u and %zu bytes of dynamic shared memory", text,
             grid.x, grid.y, grid.z, block.x, block.y, block.z, failure.sharedBytes);
  }
}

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
  static char place[textBytes], kernel[textBytes], reason[textBytes];
  strcpy(place, "<unknown>:0");
  strcpy(kernel, "A kernel");
  findPlace(*failure, place);
  findKernel(*failure, kernel);
  findReason(*failure, reason);
  fflush(stdout);
  fprintf(stderr,
          "%s: error: %s cannot launch: %s. The kernel did not run, and the program did not call cudaGetLastError() to "
          "find out [unchecked-launch]\n",
          place, kernel, reason);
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

static void noteFailure(const Failure &failure) {
  const int programsErrno = errno;
  pthread_mutex_lock(&mutex);
  if (!owner) atexit(reportAll);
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
