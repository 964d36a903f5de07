// Says where a launch failed, and why. For the launch guard alone.
#pragma once

#include <cuda_runtime_api.h>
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

// One thread at a time.
void print(const Failure &failure) {
  static char place[textBytes], kernel[textBytes], reason[textBytes];
  strcpy(place, "<unknown>:0");
  strcpy(kernel, "A kernel");
  findPlace(failure, place);
  findKernel(failure, kernel);
  findReason(failure, reason);
  fflush(stdout);
  fprintf(stderr,
          "%s: error: %s cannot launch: %s. The kernel did not run, and the program did not call cudaGetLastError() to "
          "find out [unchecked-launch]\n",
          place, kernel, reason);
}

}  // namespace
