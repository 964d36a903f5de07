// Checks launches as a GPU does, and answers questions about kernels.
#include <algorithm>
#include <exception>
#include <map>
#include <mutex>

#include "../engine/grid.h"
#include "devices.h"
#include "errors.h"
#include "streams.h"

namespace warpbench::cpu {
namespace {

WARPBENCH_THREAD_LOCAL Configuration *innermostConfiguration;

size_t dynamicSharedLimit(const Kernel &kernel) {
  if (kernel.maxDynamicSharedBytes >= 0) return size_t(kernel.maxDynamicSharedBytes);
  return defaultSharedBytes - std::min(*kernel.staticSharedBytes, defaultSharedBytes);
}

std::string problemWithSize(const char *what, dim3 size, const int *limits) {
  const auto fits = [](unsigned count, int limit) { return count >= 1 && count <= unsigned(limit); };
  if (fits(size.x, limits[0]) && fits(size.y, limits[1]) && fits(size.z, limits[2])) return "";
  return formatted("its %s is %u x %u x %u, and must be from 1 x 1 x 1 to %d x %d x %d", what, size.x, size.y, size.z,
                   limits[0], limits[1], limits[2]);
}

// Empty if it can be launched.
std::string problemWith(const Kernel &kernel, const Configuration &launch) {
  const cudaDeviceProp &device = deviceProperties();
  const double threads = double(launch.block.x) * launch.block.y * launch.block.z;
  if (threads > kernel.maxThreads)
    return formatted("its block has %.0f threads and the limit is %u", threads, kernel.maxThreads);
  if (*kernel.staticSharedBytes > defaultSharedBytes) {
    return formatted("it declares %zu bytes of shared memory and the limit is %zu", *kernel.staticSharedBytes,
                     defaultSharedBytes);
  }
  if (launch.sharedBytes > dynamicSharedLimit(kernel)) {
    return formatted("it asks for %zu bytes of dynamic shared memory and the limit is %zu", launch.sharedBytes,
                     dynamicSharedLimit(kernel));
  }
  const std::string block = problemWithSize("block", launch.block, device.maxThreadsDim);
  return block.empty() ? problemWithSize("grid", launch.grid, device.maxGridSize) : block;
}

cudaError_t failLaunch(cudaError_t error, const Kernel &kernel, const Configuration &launch,
                       const std::string &problem) {
  return noteFailedLaunch(error, launch.site, formatted("`%s` cannot launch: %s", kernel.name, problem.c_str()));
}

cudaError_t planGrid(const Kernel &kernel, const Call &call, const Configuration &launch, Operation &operation) {
  const std::string problem = problemWith(kernel, launch);
  if (!problem.empty()) return failLaunch(cudaErrorInvalidValue, kernel, launch, problem);
  operation = {cudaGraphNodeTypeKernel, [grid = Grid(kernel, call, launch)] {
                 if (const cudaError_t fault = stickyError() ? cudaSuccess : grid.run()) setStickyError(fault);
               }};
  operation.traced = TracedKernel{&kernel, launch.grid, launch.block, launch.sharedBytes + *kernel.staticSharedBytes};
  return cudaSuccess;
}

struct Invokers {
  std::mutex mutex;
  std::map<const void *, Invoker> ofKernel;
};

// Calls a kernel's function only to be handed its description and arguments.
template <typename Receiver>
cudaError_t interceptCall(const void *function, void **arguments, Configuration &configuration, Receiver receive) {
  Invokers &invokers = lasting<Invokers>();
  std::unique_lock lock(invokers.mutex);
  const Invoker invoke = invokers.ofKernel[function];
  lock.unlock();
  configuration.submitted = true;
  if (!function) return cudaErrorInvalidDeviceFunction;
  if (!invoke) refuse("this way of making a `void *` from a kernel. Cast the kernel's name where it is used");
  configuration.result = cudaErrorInvalidDeviceFunction;
  configuration.interceptData = &receive;
  configuration.intercept = [](Configuration &own, Kernel &kernel, const Call &call) {
    own.result = (*static_cast<Receiver *>(own.interceptData))(kernel, call);
  };
  invoke(function, arguments);
  return configuration.result;
}

template <typename Body>
cudaError_t withKernel(const void *function, Body body) {
  Configuration none({}, 1, 1);
  return noted(interceptCall(function, nullptr, none, [&](Kernel &kernel, const Call &) { return body(kernel); }));
}

}  // namespace

Configuration::Configuration(Site where, dim3 gridSize, dim3 blockSize, size_t bytes, cudaStream_t queue)
    : site(where), grid(gridSize), block(blockSize), sharedBytes(bytes), stream(queue), outer(innermostConfiguration) {
  if (inKernel) refuseAt(site, "dynamic parallelism, which is launching a kernel from a kernel");
  innermostConfiguration = this;
}

Configuration::~Configuration() {
  if (innermostConfiguration != this) return;
  innermostConfiguration = outer;
  if (!submitted && !std::uncaught_exceptions())
    reportAndExit("not-a-kernel", lineOf(site), "only a __global__ function can be launched");
}

void submit(Kernel &kernel, const Call &call) {
  Configuration *launch = innermostConfiguration;
  if (!launch || inKernel) {
    reportAndExit("missing-launch", callersLine(kernel.site),
                  formatted("`%s` is a kernel, and was called without <<<grid, block>>>", kernel.name));
  }
  // The configuration lasts to the end of its statement, which may hold another launch.
  innermostConfiguration = launch->outer;
  launch->submitted = true;
  if (launch->intercept) return launch->intercept(*launch, kernel, call);
  const TracedCall traced("cudaLaunchKernel", launch->site);
  Operation operation;
  if (noted(stickyError()) || planGrid(kernel, call, *launch, operation)) return;
  if (const cudaError_t error = enqueue(launch->stream, operation))
    failLaunch(error, kernel, *launch, cudaGetErrorString(error));
}

void registerKernel(const void *kernel, Invoker invoke) {
  Invokers &invokers = lasting<Invokers>();
  const std::lock_guard lock(invokers.mutex);
  invokers.ofKernel[kernel] = invoke;
}

cudaError_t planLaunch(const cudaKernelNodeParams &launch, Operation &operation) {
  if (launch.extra) refuse("kernel arguments packed in `extra`");
  Configuration configuration({}, launch.gridDim, launch.blockDim, launch.sharedMemBytes);
  return interceptCall(launch.func, launch.kernelParams, configuration, [&](Kernel &kernel, const Call &call) {
    if (call.parameterCount > 0 && !launch.kernelParams) return cudaErrorInvalidValue;
    return planGrid(kernel, call, configuration, operation);
  });
}

}  // namespace warpbench::cpu

using namespace warpbench::cpu;

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes,
                             cudaStream_t stream) {
  const TracedCall traced(__func__);
  const cudaKernelNodeParams launch = {
      const_cast<void *>(kernel), grid, block, unsigned(std::min<size_t>(sharedBytes, UINT_MAX)), arguments, nullptr};
  return apiCall(
      [&] { return planAndEnqueue(stream, [&](Operation &operation) { return planLaunch(launch, operation); }); });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *function) {
  const TracedCall traced(__func__);
  return withKernel(function, [&](Kernel &kernel) {
    cudaFuncAttributes own = {};
    own.sharedSizeBytes = *kernel.staticSharedBytes;
    own.maxThreadsPerBlock = int(kernel.maxThreads);
    own.numRegs = deviceProperties().regsPerMultiprocessor / deviceProperties().maxThreadsPerMultiProcessor;
    own.ptxVersion = own.binaryVersion = 10 * deviceProperties().major;
    own.maxDynamicSharedSizeBytes = int(dynamicSharedLimit(kernel));
    own.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    return give(attributes, own);
  });
}

cudaError_t cudaFuncSetAttribute(const void *function, cudaFuncAttribute attribute, int value) {
  const TracedCall traced(__func__);
  return withKernel(function, [&](Kernel &kernel) {
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
    if (value < 0 || size_t(value) + *kernel.staticSharedBytes > maxSharedBytes) return cudaErrorInvalidValue;
    return give(&kernel.maxDynamicSharedBytes, value);
  });
}

cudaError_t cudaFuncSetCacheConfig(const void *function, cudaFuncCache) {
  const TracedCall traced(__func__);
  return noted(function ? cudaSuccess : cudaErrorInvalidDeviceFunction);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function, int threads,
                                                          size_t sharedBytes) {
  const TracedCall traced(__func__);
  return withKernel(function, [&](Kernel &kernel) {
    if (threads < 1) return cudaErrorInvalidValue;
    if (unsigned(threads) > kernel.maxThreads || sharedBytes > dynamicSharedLimit(kernel)) return give(blocks, 0);
    const cudaDeviceProp &device = deviceProperties();
    const int byThreads = device.maxThreadsPerMultiProcessor / warpSize / ((threads + warpSize - 1) / warpSize);
    const size_t blockBytes = sharedBytes + *kernel.staticSharedBytes + device.reservedSharedMemPerBlock;
    return give(blocks, std::min({device.maxBlocksPerMultiProcessor, byThreads,
                                  int(device.sharedMemPerMultiprocessor / blockBytes)}));
  });
}
