// What compiled kernels and launches call in the runtime library, which holds all the state.
#pragma once

#include <stdint.h>

#include "../device_launch_parameters.h"
#include "../driver_types.h"
#include "site.h"

// In a build for a debugger, each thread calls this first, so that a step into a launch has somewhere to stop.
extern "C" void warpbench_debugger_on_thread_start();

namespace warpbench::cpu {

// True while this thread of the host is running a kernel.
extern WARPBENCH_THREAD_LOCAL bool inKernel;

struct Kernel {
  const char *name;
  // The mangled name of a type that is local to the kernel, which tells a template's instances apart. May give null.
  const char *(*mangledTag)();
  Site site;
  // The parameters in order, with commas between. Only those that the kernel may dereference are named.
  const char *dereferenced;
  unsigned maxThreads;
  const size_t *staticSharedBytes;
  // It uses blockIdx.x and threadIdx.x only to find its column in the grid, so neighbouring blocks can run as one.
  bool joinsBlocks;
  // Negative until cudaFuncSetAttribute sets it.
  int maxDynamicSharedBytes = -1;
};

using Runner = void (*)(const void *arguments);
using BlockRunner = void (*)(const void *arguments, unsigned count);

// One launch's code and arguments.
struct Call {
  // Runs blocks in loops, from blockIdx along x. Null if the kernel's threads need a stack each.
  BlockRunner runBlocks;
  // Runs the thread that threadIdx names. It may go on to do so for each block, with `endThread` between them.
  Runner runThread;
  const void *arguments;
  size_t argumentBytes;
  // For each parameter, where it is in `arguments` if it points to data, and otherwise -1.
  const int *pointerOffsets;
  size_t parameterCount;
};

// `runBlocks` is compiled for grids narrower than this, in which a thread's index along x cannot overflow an int.
constexpr unsigned loopGridLimit = 1u << 20;
constexpr unsigned maxBlockThreads = 1024;
constexpr size_t maxArgumentAlignment = 128;

// What is between <<< and >>>. It lasts while the kernel's function is called, which hands it to `submit`.
class Configuration {
 public:
  Configuration(Site site, dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t stream = nullptr);
  ~Configuration();
  Configuration(const Configuration &) = delete;
  Configuration &operator=(const Configuration &) = delete;

  const Site site;
  const dim3 grid, block;
  const size_t sharedBytes;
  const cudaStream_t stream;

  // Set by the runtime to be given the call, which is then not launched.
  void (*intercept)(Configuration &, Kernel &, const Call &) = nullptr;
  void *interceptData = nullptr;
  bool submitted = false;
  cudaError_t result = cudaSuccess;
  Configuration *const outer;
};

void submit(Kernel &kernel, const Call &call);

// Ends the program, for what only shows itself to be unsupported when it runs.
void refuseAt(Site site, const char *feature);

// The memory that every `extern __shared__` array names. It never moves.
void *dynamicShared();
// Under the sanitizer, the memory of one `__shared__` variable.
void *watchedShared(size_t bytes, const char *name);

bool registerSymbol(const volatile void *address, size_t bytes, bool isManaged);
// For programs whose device memory does not all come from the runtime, so that no pointer can be called wrong.
bool trustAllPointers();

}  // namespace warpbench::cpu
