// Two devices that share the same cores and memory, with the limits of compute capability 8.0.
#include "devices.h"

#include <stdio.h>

#include <algorithm>
#include <atomic>

#include "../engine/grid.h"
#include "../engine/memory.h"
#include "../engine/thread_pool.h"
#include "errors.h"
#include "streams.h"

namespace warpbench::cpu {
namespace {

constexpr int deviceCount = 2, clockKilohertz = 1000000;

thread_local int chosenDevice = 0;

struct DeviceSettings {
  std::atomic<unsigned> flags{0};
  std::atomic<bool> reachesPeer{false};
  std::atomic<cudaFuncCache> cache{cudaFuncCachePreferNone};
  std::atomic<size_t> limits[cudaLimitMallocHeapSize + 1] = {{1024}, {1 << 20}, {8 << 20}};
} deviceSettings[deviceCount];

cudaDeviceProp describeDevice() {
  cudaDeviceProp device = {};
  device.major = 8;
  device.multiProcessorCount = int(workerCount());
  device.warpSize = warpSize;
  device.maxThreadsPerBlock = device.maxThreadsDim[0] = device.maxThreadsDim[1] = maxBlockThreads;
  device.maxThreadsDim[2] = 64;
  device.maxGridSize[0] = INT_MAX;
  device.maxGridSize[1] = device.maxGridSize[2] = 65535;
  device.maxThreadsPerMultiProcessor = 2048;
  device.maxBlocksPerMultiProcessor = 32;
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.totalGlobalMem = totalDeviceBytes();
  device.totalConstMem = 65536;
  device.memPitch = INT_MAX;
  device.sharedMemPerBlock = defaultSharedBytes;
  device.sharedMemPerBlockOptin = maxSharedBytes;
  device.reservedSharedMemPerBlock = 1024;
  device.sharedMemPerMultiprocessor = maxSharedBytes + device.reservedSharedMemPerBlock;
  device.textureAlignment = device.surfaceAlignment = 512;
  device.texturePitchAlignment = 32;
  device.maxTexture1D = device.maxTexture2D[0] = device.maxTexture2DLinear[0] = device.maxSurface2D[0] = 131072;
  device.maxTexture2D[1] = device.maxSurface2D[1] = 65536;
  device.maxTexture2DLinear[1] = 65000;
  device.maxTexture2DLinear[2] = 2097120;
  std::fill_n(device.maxTexture3D, 3, 16384);
  std::fill_n(device.maxSurface3D, 3, 16384);
  device.maxSurface1D = device.maxTexture1DLayered[0] = device.maxTexture2DLayered[0] = device.maxTexture2DLayered[1] =
      32768;
  device.maxTexture1DLayered[1] = device.maxTexture2DLayered[2] = 2048;
  device.memoryBusWidth = 128;
  device.l2CacheSize = 1 << 20;
  device.asyncEngineCount = device.streamPrioritiesSupported = 1;
  device.globalL1CacheSupported = device.localL1CacheSupported = 1;
  device.canMapHostMemory = device.unifiedAddressing = device.managedMemory = device.concurrentManagedAccess = 1;
  device.hostRegisterSupported = device.canUseHostPointerForRegisteredMem = 1;
  return device;
}

cudaError_t setPeerAccess(int peer, bool wanted, cudaError_t ifUnchanged) {
  if (!isDevice(peer) || peer == chosenDevice) return noted(cudaErrorInvalidDevice);
  return noted(deviceSettings[chosenDevice].reachesPeer.exchange(wanted) == wanted ? ifUnchanged : cudaSuccess);
}

}  // namespace

const cudaDeviceProp &deviceProperties() {
  static const cudaDeviceProp properties = describeDevice();
  return properties;
}

int currentDevice() { return chosenDevice; }
bool isDevice(int device) { return device >= 0 && device < deviceCount; }

}  // namespace warpbench::cpu

using namespace warpbench::cpu;

cudaError_t cudaGetDeviceCount(int *count) {
  const TracedCall traced(__func__);
  return give(count, deviceCount);
}
cudaError_t cudaGetDevice(int *device) {
  const TracedCall traced(__func__);
  return give(device, chosenDevice);
}
cudaError_t cudaSetDevice(int device) {
  const TracedCall traced(__func__);
  return isDevice(device) ? give(&chosenDevice, device) : noted(cudaErrorInvalidDevice);
}
cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
  const TracedCall traced(__func__);
  return wanted ? give(device, 0) : noted(cudaErrorInvalidValue);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  const TracedCall traced(__func__);
  if (!isDevice(device)) return noted(cudaErrorInvalidDevice);
  cudaDeviceProp own = deviceProperties();
  snprintf(own.name, sizeof own.name, "Warpbench CPU device %d", device);
  own.pciBusID = own.uuid.bytes[0] = char(device + 1);
  return give(properties, own);
}

cudaError_t cudaDeviceGetAttribute(int *result, cudaDeviceAttr attribute, int number) {
  const TracedCall traced(__func__);
  cudaDeviceProp device;
  if (const cudaError_t error = cudaGetDeviceProperties(&device, number)) return error;
#define WARPBENCH_VALUE(name, number, value) \
  if (attribute == name) return give(result, int(value));
  WARPBENCH_FOR_EACH_ATTRIBUTE(WARPBENCH_VALUE)
  return noted(cudaErrorInvalidValue);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  const TracedCall traced(__func__);
  if (flags > 0xff) return noted(cudaErrorInvalidValue);
  deviceSettings[chosenDevice].flags = flags;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  const TracedCall traced(__func__);
  return give(flags, deviceSettings[chosenDevice].flags | cudaDeviceMapHost);
}

cudaError_t cudaDeviceSynchronize() {
  const TracedCall traced(__func__);
  return cudaStreamSynchronize(cudaStreamLegacy);
}

cudaError_t cudaDeviceReset() {
  const TracedCall traced(__func__);
  flushKernelOutput();
  traceReset();
  releaseAllOf(chosenDevice);
  setStickyError(cudaSuccess);
  deviceSettings[chosenDevice].reachesPeer = false;
  return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  const TracedCall traced(__func__);
  if (limit > cudaLimitMallocHeapSize) return noted(cudaErrorUnsupportedLimit);
  deviceSettings[chosenDevice].limits[limit] = value;
  if (limit == cudaLimitMallocHeapSize) setHeapLimit(value);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  const TracedCall traced(__func__);
  return limit > cudaLimitMallocHeapSize ? noted(cudaErrorUnsupportedLimit)
                                         : give(value, deviceSettings[chosenDevice].limits[limit]);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  const TracedCall traced(__func__);
  deviceSettings[chosenDevice].cache = preference;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *preference) {
  const TracedCall traced(__func__);
  return give(preference, deviceSettings[chosenDevice].cache);
}
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
  const TracedCall traced(__func__);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  const TracedCall traced(__func__);
  if (least) *least = 0;
  if (greatest) *greatest = greatestStreamPriority;
  return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
  const TracedCall traced(__func__);
  return isDevice(device) && isDevice(peer) ? give(can, device != peer) : noted(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  const TracedCall traced(__func__);
  return flags ? noted(cudaErrorInvalidValue) : setPeerAccess(peer, true, cudaErrorPeerAccessAlreadyEnabled);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  const TracedCall traced(__func__);
  return setPeerAccess(peer, false, cudaErrorPeerAccessNotEnabled);
}
cudaError_t cudaDriverGetVersion(int *version) {
  const TracedCall traced(__func__);
  return give(version, CUDART_VERSION);
}
cudaError_t cudaRuntimeGetVersion(int *version) {
  const TracedCall traced(__func__);
  return give(version, CUDART_VERSION);
}
cudaError_t cudaProfilerStart() {
  const TracedCall traced(__func__);
  return cudaSuccess;
}
cudaError_t cudaProfilerStop() {
  const TracedCall traced(__func__);
  return cudaSuccess;
}
