// Every copy and fill is a case of the three-dimensional one.
#include <stdint.h>
#include <string.h>

#include <algorithm>

#include "../engine/grid.h"
#include "../engine/memory.h"
#include "arrays.h"
#include "errors.h"
#include "handles.h"
#include "streams.h"

namespace warpbench::cpu {
namespace {

struct Rows {
  char *first;
  size_t pitch, slicePitch;

  char *at(size_t y, size_t z) const { return first + z * slicePitch + y * pitch; }
};

bool isEmpty(cudaExtent extent) { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }

// The extent's width is in bytes.
cudaError_t findRows(cudaPitchedPtr memory, cudaPos position, cudaExtent extent, bool mustBeDevice, Rows &rows) {
  if (!memory.ptr) return cudaErrorInvalidValue;
  if ((extent.height > 1 || extent.depth > 1) && position.x + extent.width > memory.pitch)
    return cudaErrorInvalidPitchValue;
  if (extent.depth > 1 && position.y + extent.height > memory.ysize) return cudaErrorInvalidValue;
  rows = {static_cast<char *>(memory.ptr) + position.x, memory.pitch, memory.pitch * memory.ysize};
  rows.first = rows.at(position.y, position.z);
  const size_t spanBytes = size_t(rows.at(extent.height - 1, extent.depth - 1) - rows.first) + extent.width;
  if (const auto allocation = allocationAt(rows.first))
    return allocation->holds(rows.first, spanBytes) ? cudaSuccess : cudaErrorInvalidValue;
  return isInDeviceArena(rows.first) || (mustBeDevice && !trustsAllPointers()) ? cudaErrorInvalidValue : cudaSuccess;
}

cudaError_t findArrayRows(const cudaArray &array, cudaPos position, cudaExtent extent, Rows &rows) {
  position.x *= array.texelBytes();
  if (position.x + extent.width > array.rowBytes() || position.y + extent.height > array.height())
    return cudaErrorInvalidValue;
  return findRows({array.texels, array.rowBytes(), 0, array.height()}, position, extent, true, rows);
}

cudaError_t afterWaiting(cudaError_t error) {
  flushKernelOutput();
  return error;
}

cudaError_t symbolBytes(const void *symbol, size_t offset, size_t bytes, char *&start) {
  size_t size;
  if (const cudaError_t error = cudaGetSymbolSize(&size, symbol)) return error;
  start = static_cast<char *>(const_cast<void *>(symbol)) + offset;
  return noted(offset <= size && bytes <= size - offset ? cudaSuccess : cudaErrorInvalidValue);
}

}  // namespace

cudaError_t planCopy(const cudaMemcpy3DParms &copy, Operation &operation) {
  const cudaMemcpyKind kind = copy.kind;
  if (unsigned(kind) > cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
  const auto fromArray = Handles<cudaArray>::find(copy.srcArray), toArray = Handles<cudaArray>::find(copy.dstArray);
  if ((copy.srcArray && !fromArray) || (copy.dstArray && !toArray)) return cudaErrorInvalidResourceHandle;
  cudaExtent extent = copy.extent;
  if (fromArray || toArray) extent.width *= (fromArray ? fromArray : toArray)->texelBytes();
  operation = {cudaGraphNodeTypeMemcpy, [] {}};
  if (isEmpty(extent)) return cudaSuccess;

  const bool fromDevice = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  const bool toDevice = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  Rows from, to;
  cudaError_t error = fromArray ? findArrayRows(*fromArray, copy.srcPos, extent, from)
                                : findRows(copy.srcPtr, copy.srcPos, extent, fromDevice, from);
  if (!error)
    error = toArray ? findArrayRows(*toArray, copy.dstPos, extent, to)
                    : findRows(copy.dstPtr, copy.dstPos, extent, toDevice, to);
  if (error) return error;
  operation.work = [=] {
    const DeviceMemoryAccess access;
    for (size_t z = 0; z < extent.depth; z++) {
      for (size_t y = 0; y < extent.height; y++) memmove(to.at(y, z), from.at(y, z), extent.width);
    }
  };
  operation.traced = TracedTransfer{from.first, to.first, extent.width * extent.height * extent.depth};
  return cudaSuccess;
}

cudaError_t planFill(cudaPitchedPtr memory, unsigned value, size_t valueBytes, cudaExtent extent,
                     Operation &operation) {
  operation = {cudaGraphNodeTypeMemset, [] {}};
  if (isEmpty(extent)) return cudaSuccess;
  Rows to;
  if (const cudaError_t error = findRows(memory, {}, extent, true, to)) return error;
  operation.work = [=] {
    const DeviceMemoryAccess access;
    for (size_t row = 0; row < extent.depth * extent.height; row++) {
      char *start = to.at(row % extent.height, row / extent.height);
      if (valueBytes == 1)
        memset(start, int(value), extent.width);
      else
        for (size_t x = 0; x < extent.width; x += valueBytes) memcpy(start + x, &value, valueBytes);
    }
  };
  operation.traced = TracedTransfer{nullptr, to.first, extent.width * extent.height * extent.depth};
  return cudaSuccess;
}

}  // namespace warpbench::cpu

using namespace warpbench::cpu;

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
  const TracedCall traced(__func__);
  return apiCall([&] {
    return planAndEnqueue(
        stream, [&](Operation &operation) { return copy ? planCopy(*copy, operation) : cudaErrorInvalidValue; });
  });
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t rowBytes,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  const TracedCall traced(__func__);
  const cudaMemcpy3DParms copy = {
      nullptr, {}, {const_cast<void *>(from), fromPitch, 0, 0}, nullptr, {}, {to, toPitch, 0, 0}, {rowBytes, height, 1},
      kind};
  return cudaMemcpy3DAsync(&copy, stream);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  const TracedCall traced(__func__);
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice, size_t bytes,
                                cudaStream_t stream) {
  const TracedCall traced(__func__);
  if (!isDevice(toDevice) || !isDevice(fromDevice)) return noted(cudaErrorInvalidDevice);
  return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  const TracedCall traced(__func__);
  if (kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyHostToHost) return noted(cudaErrorInvalidMemcpyDirection);
  char *to;
  if (const cudaError_t error = symbolBytes(symbol, offset, bytes, to)) return error;
  return cudaMemcpyAsync(to, from, bytes, kind, stream);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  const TracedCall traced(__func__);
  if (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyHostToHost) return noted(cudaErrorInvalidMemcpyDirection);
  char *from;
  if (const cudaError_t error = symbolBytes(symbol, offset, bytes, from)) return error;
  return cudaMemcpyAsync(to, from, bytes, kind, stream);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  const TracedCall traced(__func__);
  return apiCall([&] {
    return planAndEnqueue(stream,
                          [&](Operation &operation) { return planFill(to, unsigned(value), 1, extent, operation); });
  });
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t rowBytes, size_t height, cudaStream_t stream) {
  const TracedCall traced(__func__);
  return cudaMemset3DAsync({to, pitch, 0, 0}, value, {rowBytes, height, 1}, stream);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream) {
  const TracedCall traced(__func__);
  return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) {
  const TracedCall traced(__func__);
  return afterWaiting(cudaMemcpy3DAsync(copy));
}
cudaError_t cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t rowBytes, size_t height,
                         cudaMemcpyKind kind) {
  const TracedCall traced(__func__);
  return afterWaiting(cudaMemcpy2DAsync(to, toPitch, from, fromPitch, rowBytes, height, kind));
}
cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  const TracedCall traced(__func__);
  return afterWaiting(cudaMemcpyAsync(to, from, bytes, kind));
}
cudaError_t cudaMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t bytes) {
  const TracedCall traced(__func__);
  return afterWaiting(cudaMemcpyPeerAsync(to, toDevice, from, fromDevice, bytes));
}
cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  const TracedCall traced(__func__);
  return afterWaiting(cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, nullptr));
}
cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  const TracedCall traced(__func__);
  return afterWaiting(cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, nullptr));
}
cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  const TracedCall traced(__func__);
  return cudaMemset3DAsync(to, value, extent);
}
cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t rowBytes, size_t height) {
  const TracedCall traced(__func__);
  return cudaMemset2DAsync(to, pitch, value, rowBytes, height);
}
cudaError_t cudaMemset(void *to, int value, size_t bytes) {
  const TracedCall traced(__func__);
  return cudaMemsetAsync(to, value, bytes);
}
