// Arrays, and the texture and surface objects that read them and other memory.
#include "arrays.h"

#include <algorithm>

#include "../engine/memory.h"
#include "devices.h"
#include "errors.h"
#include "handles.h"
#include "warpbench_cpu/textures.h"

namespace warpbench::cpu {
namespace {

// 0 for a format that no texture can have.
unsigned channelCount(const cudaChannelFormatDesc &format) {
  const int bits = format.x;
  if ((bits != 8 && bits != 16 && bits != 32) || format.f == cudaChannelFormatKindNone) return 0;
  if (format.f == cudaChannelFormatKindFloat && bits == 8) return 0;
  if (format.z == 0 && format.w == 0) return format.y == 0 ? 1 : format.y == bits ? 2 : 0;
  return format.y == bits && format.z == bits && format.w == bits ? 4 : 0;
}

template <typename Body>
cudaError_t withArray(cudaArray_const_t handle, Body body) {
  return apiCall([&] {
    const auto array = Handles<cudaArray>::find(handle);
    return array ? body(*array) : cudaErrorInvalidResourceHandle;
  });
}

cudaPitchedPtr memoryFrom(const cudaArray &array, size_t xBytes, size_t y) {
  return {array.texels + y * array.rowBytes() + xBytes, array.rowBytes(), 0, 0};
}

// Gives `copy` the array's memory from a position on, if a rectangle there lies inside it.
template <typename Copy>
cudaError_t copyRectangle(cudaArray_const_t handle, size_t xBytes, size_t y, size_t rowBytes, size_t height,
                          Copy copy) {
  return withArray(handle, [&](const cudaArray &array) {
    const bool fits = xBytes + rowBytes <= array.rowBytes() && y + height <= array.height();
    return fits ? copy(memoryFrom(array, xBytes, y)) : cudaErrorInvalidValue;
  });
}

cudaError_t describeTexels(void *texels, const cudaChannelFormatDesc &format, cudaExtent extent, size_t pitch,
                           Texture &texture) {
  if (!channelCount(format)) return cudaErrorInvalidChannelDescriptor;
  texture = {static_cast<char *>(texels),
             {int(extent.width), int(extent.height), int(extent.depth)},
             pitch,
             unsigned(format.x) / 8,
             channelCount(format),
             format.f,
             {},
             0};
  const bool isAligned = uintptr_t(texels) % deviceProperties().textureAlignment == 0;
  const bool isEmpty = extent.width == 0 || extent.height == 0;
  if (!isAligned || isEmpty || extent.width > INT_MAX || extent.width * texture.texelBytes() > pitch)
    return cudaErrorInvalidValue;
  return isNearDeviceAccessible(texels) || trustsAllPointers() ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t describeResource(const cudaResourceDesc &resource, Texture &texture) {
  if (resource.resType == cudaResourceTypeArray) {
    return withArray(resource.res.array.array, [&](const cudaArray &array) {
      return describeTexels(array.texels, array.format, {array.extent.width, array.height(), array.depth()},
                            array.rowBytes(), texture);
    });
  }
  if (resource.resType == cudaResourceTypeLinear) {
    const auto &linear = resource.res.linear;
    const size_t count = linear.sizeInBytes / std::max<size_t>(texelBytesOf(linear.desc), 1);
    return describeTexels(linear.devPtr, linear.desc, {count, 1, 1}, linear.sizeInBytes, texture);
  }
  const auto &rows = resource.res.pitch2D;
  if (resource.resType != cudaResourceTypePitch2D || rows.pitchInBytes % deviceProperties().texturePitchAlignment)
    return cudaErrorInvalidValue;
  return describeTexels(rows.devPtr, rows.desc, {rows.width, rows.height, 1}, rows.pitchInBytes, texture);
}

cudaError_t setSampling(Texture &texture, cudaTextureDesc sampling, bool isLinearMemory) {
  if (isLinearMemory) sampling = {{}, cudaFilterModePoint, sampling.readMode};
  const bool isFloat = texture.kind == cudaChannelFormatKindFloat,
             normalizes = sampling.readMode == cudaReadModeNormalizedFloat;
  if (normalizes && texture.channelBytes == 4) return cudaErrorInvalidNormSetting;
  if (sampling.filterMode == cudaFilterModeLinear && !isFloat && !normalizes) return cudaErrorInvalidFilterSetting;
  bool isPlain = sampling.filterMode == cudaFilterModePoint && !sampling.normalizedCoords && !normalizes;
  for (cudaTextureAddressMode &mode : sampling.addressMode) {
    // Only normalised coordinates can wrap or mirror.
    if (!sampling.normalizedCoords && mode != cudaAddressModeBorder) mode = cudaAddressModeClamp;
    isPlain &= mode == cudaAddressModeClamp;
  }
  texture.sampling = sampling;
  texture.plainBytes = isPlain && !(isFloat && texture.channelBytes == 2) ? texture.texelBytes() : 0;
  return cudaSuccess;
}

cudaError_t giveHandle(cudaTextureObject_t *handle, const Texture &texture) {
  return handle ? give(handle, uintptr_t(Handles<Texture>::add(texture))) : cudaErrorInvalidValue;
}

}  // namespace
}  // namespace warpbench::cpu

using namespace warpbench::cpu;

cudaError_t cudaMalloc3DArray(cudaArray_t *handle, const cudaChannelFormatDesc *format, cudaExtent extent,
                              unsigned flags) {
  const TracedCall traced(__func__);
  return apiCall([&] {
    const size_t limit = size_t(deviceProperties().maxTexture1D);
    if (!handle || !format || extent.width == 0 || std::max({extent.width, extent.height, extent.depth}) > limit)
      return cudaErrorInvalidValue;
    if (flags & cudaArrayCubemap && (extent.width != extent.height || extent.depth == 0 || extent.depth % 6))
      return cudaErrorInvalidValue;
    if (!channelCount(*format)) return cudaErrorInvalidChannelDescriptor;
    cudaArray array = {nullptr, *format, extent, flags};
    const size_t bytes = array.rowBytes() * array.height() * array.depth();
    array.texels = static_cast<char *>(allocate(bytes, MemoryKind::array, currentDevice()));
    traceAllocation(array.texels, bytes, MemoryKind::array);
    return array.texels ? give(handle, Handles<cudaArray>::add(array)) : cudaErrorMemoryAllocation;
  });
}

cudaError_t cudaMallocArray(cudaArray_t *handle, const cudaChannelFormatDesc *format, size_t width, size_t height,
                            unsigned flags) {
  const TracedCall traced(__func__);
  return cudaMalloc3DArray(handle, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t handle) {
  const TracedCall traced(__func__);
  if (!handle) return cudaSuccess;
  return withArray(handle, [&](const cudaArray &array) {
    Handles<cudaArray>::remove(handle);
    return releaseTraced(array.texels, MemoryKind::array) ? cudaSuccess : cudaErrorInvalidValue;
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent, unsigned *flags, cudaArray_t handle) {
  const TracedCall traced(__func__);
  return withArray(handle, [&](const cudaArray &array) {
    if (format) *format = array.format;
    if (extent) *extent = array.extent;
    if (flags) *flags = array.flags;
    return cudaSuccess;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t handle) {
  const TracedCall traced(__func__);
  return withArray(handle, [&](const cudaArray &array) { return give(format, array.format); });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t xBytes, size_t y, const void *from, size_t bytes,
                              cudaMemcpyKind kind) {
  const TracedCall traced(__func__);
  return copyRectangle(to, xBytes, y, 0, 1,
                       [&](cudaPitchedPtr rows) { return cudaMemcpy(rows.ptr, from, bytes, kind); });
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t xBytes, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  const TracedCall traced(__func__);
  return copyRectangle(from, xBytes, y, 0, 1,
                       [&](cudaPitchedPtr rows) { return cudaMemcpy(to, rows.ptr, bytes, kind); });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t xBytes, size_t y, const void *from, size_t pitch,
                                     size_t rowBytes, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  const TracedCall traced(__func__);
  return copyRectangle(to, xBytes, y, rowBytes, height, [&](cudaPitchedPtr rows) {
    return cudaMemcpy2DAsync(rows.ptr, rows.pitch, from, pitch, rowBytes, height, kind, stream);
  });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t xBytes, size_t y,
                                       size_t rowBytes, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  const TracedCall traced(__func__);
  return copyRectangle(from, xBytes, y, rowBytes, height, [&](cudaPitchedPtr rows) {
    return cudaMemcpy2DAsync(to, pitch, rows.ptr, rows.pitch, rowBytes, height, kind, stream);
  });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t xBytes, size_t y, const void *from, size_t pitch,
                                size_t rowBytes, size_t height, cudaMemcpyKind kind) {
  const TracedCall traced(__func__);
  return cudaMemcpy2DToArrayAsync(to, xBytes, y, from, pitch, rowBytes, height, kind);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t xBytes, size_t y,
                                  size_t rowBytes, size_t height, cudaMemcpyKind kind) {
  const TracedCall traced(__func__);
  return cudaMemcpy2DFromArrayAsync(to, pitch, from, xBytes, y, rowBytes, height, kind);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *handle, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *sampling, const cudaResourceViewDesc *view) {
  const TracedCall traced(__func__);
  if (view || (sampling && sampling->sRGB)) refuse(view ? "resource views" : "sRGB textures");
  return apiCall([&] {
    Texture texture;
    cudaError_t error = resource && sampling ? describeResource(*resource, texture) : cudaErrorInvalidValue;
    if (!error) error = setSampling(texture, *sampling, resource->resType == cudaResourceTypeLinear);
    return error ? error : giveHandle(handle, texture);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *handle, const cudaResourceDesc *resource) {
  const TracedCall traced(__func__);
  return apiCall([&] {
    if (!resource || resource->resType != cudaResourceTypeArray) return cudaErrorInvalidValue;
    Texture surface;
    const cudaError_t error = describeResource(*resource, surface);
    return error ? error : giveHandle(handle, surface);
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) {
  const TracedCall traced(__func__);
  return apiCall(
      [&] { return !handle || Handles<Texture>::remove(&textureOf(handle)) ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) {
  const TracedCall traced(__func__);
  return cudaDestroyTextureObject(handle);
}
