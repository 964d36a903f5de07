#include <stdint.h>

#include <algorithm>

#include "../engine/grid.h"
#include "../engine/memory.h"
#include "errors.h"
#include "streams.h"

namespace warpbench::cpu {
namespace {

cudaError_t allocateInto(void **pointer, size_t bytes, MemoryKind kind, size_t pitchBytes = 0) {
  return apiCall([&] {
    if (!pointer) return cudaErrorInvalidValue;
    *pointer = bytes > 0 ? allocate(bytes, kind, currentDevice()) : nullptr;
    traceAllocation(*pointer, bytes, kind, pitchBytes);
    return *pointer || bytes == 0 ? cudaSuccess : cudaErrorMemoryAllocation;
  });
}

size_t saturatedProduct(size_t a, size_t b) { return b != 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b; }

cudaError_t checkManaged(const void *pointer, size_t bytes) {
  const std::optional<Allocation> found = allocationAt(pointer);
  const bool isManaged = found && (found->kind == MemoryKind::managed || found->kind == MemoryKind::managedSymbol);
  return isManaged && found->holds(pointer, bytes) ? cudaSuccess : cudaErrorInvalidValue;
}

// Memory that a graph allocates would have to live and die with each launch of it.
void refuseInCapture(cudaStream_t stream, const char *function) {
  if (!isCapturing(stream)) return;
  refuse(formatted("%s in a captured graph", function));
}

}  // namespace
}  // namespace warpbench::cpu

using namespace warpbench::cpu;

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
  const TracedCall traced(__func__);
  return allocateInto(pointer, bytes, MemoryKind::device);
}
cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned) {
  const TracedCall traced(__func__);
  return allocateInto(pointer, bytes, MemoryKind::managed);
}
cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
  const TracedCall traced(__func__);
  return allocateInto(pointer, bytes, MemoryKind::pinned);
}
cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags) {
  const TracedCall traced(__func__);
  return flags > 7 ? noted(cudaErrorInvalidValue) : cudaMallocHost(pointer, bytes);
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
  const TracedCall traced(__func__);
  refuseInCapture(stream, "cudaMallocAsync");
  return cudaMalloc(pointer, bytes);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t rowBytes, size_t height) {
  const TracedCall traced(__func__);
  constexpr size_t unit = 512;
  if (rowBytes > SIZE_MAX - unit) return noted(cudaErrorMemoryAllocation);
  if (const cudaError_t error = give(pitch, (rowBytes + unit - 1) / unit * unit)) return error;
  return allocateInto(pointer, saturatedProduct(*pitch, height), MemoryKind::device, *pitch);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pointer, cudaExtent extent) {
  const TracedCall traced(__func__);
  if (const cudaError_t error = give(pointer, {nullptr, 0, extent.width, extent.height})) return error;
  return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, saturatedProduct(extent.height, extent.depth));
}

cudaError_t cudaFree(void *pointer) {
  const TracedCall traced(__func__);
  flushKernelOutput();
  return apiCall([&] {
    const bool freed =
        !pointer || releaseTraced(pointer, MemoryKind::device) || releaseTraced(pointer, MemoryKind::managed);
    return freed ? cudaSuccess : cudaErrorInvalidValue;
  });
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
  const TracedCall traced(__func__);
  refuseInCapture(stream, "cudaFreeAsync");
  return cudaFree(pointer);
}

cudaError_t cudaFreeHost(void *pointer) {
  const TracedCall traced(__func__);
  return apiCall(
      [&] { return !pointer || releaseTraced(pointer, MemoryKind::pinned) ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned) {
  const TracedCall traced(__func__);
  return apiCall([&] {
    if (!pointer || bytes == 0) return cudaErrorInvalidValue;
    const bool isNew = adopt({static_cast<char *>(pointer), bytes, MemoryKind::registered, currentDevice()});
    return isNew ? cudaSuccess : cudaErrorHostMemoryAlreadyRegistered;
  });
}

cudaError_t cudaHostUnregister(void *pointer) {
  const TracedCall traced(__func__);
  return apiCall(
      [&] { return release(pointer, MemoryKind::registered) ? cudaSuccess : cudaErrorHostMemoryNotRegistered; });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
  const TracedCall traced(__func__);
  void *address = const_cast<void *>(pointer);
  const std::optional<Allocation> found = allocationAt(pointer);
  if (!found) return give(attributes, {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address});
  switch (found->kind) {
    case MemoryKind::pinned:
    case MemoryKind::registered:
      return give(attributes, {cudaMemoryTypeHost, found->device, address, address});
    case MemoryKind::managed:
    case MemoryKind::managedSymbol:
      return give(attributes, {cudaMemoryTypeManaged, found->device, address, address});
    default:
      return give(attributes, {cudaMemoryTypeDevice, std::max(found->device, 0), address, nullptr});
  }
}

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags) {
  const TracedCall traced(__func__);
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, host);
  return attributes.hostPointer && attributes.devicePointer && flags == 0 ? give(device, host)
                                                                          : noted(cudaErrorInvalidValue);
}

cudaError_t cudaMemGetInfo(size_t *freeBytes, size_t *totalBytes) {
  const TracedCall traced(__func__);
  if (freeBytes) *freeBytes = totalDeviceBytes() - usedDeviceBytes();
  if (totalBytes) *totalBytes = totalDeviceBytes();
  return noted(stickyError());
}

// Managed memory has only one place to be, so advice about where to keep it is checked and no more.

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, cudaMemLocation, unsigned, cudaStream_t) {
  const TracedCall traced(__func__);
  return apiCall([&] { return checkManaged(pointer, bytes); });
}

cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, cudaMemoryAdvise, cudaMemLocation) {
  const TracedCall traced(__func__);
  return apiCall([&] { return checkManaged(pointer, bytes); });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void *pointer, size_t bytes, unsigned) {
  const TracedCall traced(__func__);
  return apiCall([&] { return checkManaged(pointer, bytes); });
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
  const TracedCall traced(__func__);
  const std::optional<Allocation> found = allocationAt(symbol);
  const bool isSymbol = found && found->start == symbol && found->kind >= MemoryKind::symbol;
  return isSymbol ? give(bytes, found->bytes) : noted(cudaErrorInvalidSymbol);
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
  const TracedCall traced(__func__);
  size_t bytes;
  if (const cudaError_t error = cudaGetSymbolSize(&bytes, symbol)) return error;
  return give(pointer, const_cast<void *>(symbol));
}
