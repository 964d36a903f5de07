// What a call of the driver leaves behind: memory, streams and devices. The runtime and every library go through these.
#pragma once

#include "../recorder.h"
#include "driver.h"

namespace warpbench::trace::effects {

inline uint32_t deviceOf(CUcontext context) {
  uint32_t device = 0;
  cuptiGetDeviceId(context, &device);
  return device;
}

inline void addStream(CUcontext context, CUstream stream) {
  uint32_t id;
  if (cuptiGetStreamIdEx(context, stream, false, &id) == CUPTI_SUCCESS) Recorder::get()->addStream(id, !stream);
}

inline void describeContext(CUcontext context) {
  const CUdevice device = CUdevice(deviceOf(context));
  char name[256] = "GPU";
  int major = 0, minor = 0;
  WARPBENCH_DRIVER(cuDeviceGetName, name, int(sizeof name), device);
  WARPBENCH_DRIVER(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  WARPBENCH_DRIVER(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
  Recorder::get()->addDevice(uint32_t(device), name, uint32_t(10 * major + minor));
  addStream(context, nullptr);
}

template <typename Descriptor>
size_t arrayBytes(const Descriptor &array, size_t depth) {
  const CUarray_format format = array.Format;
  const bool isByte = format == CU_AD_FORMAT_UNSIGNED_INT8 || format == CU_AD_FORMAT_SIGNED_INT8;
  const bool isShort =
      format == CU_AD_FORMAT_UNSIGNED_INT16 || format == CU_AD_FORMAT_SIGNED_INT16 || format == CU_AD_FORMAT_HALF;
  const size_t texels = array.Width * std::max<size_t>(array.Height, 1) * std::max<size_t>(depth, 1);
  return texels * array.NumChannels * (isByte ? 1 : isShort ? 2 : 4);
}

// After a call that succeeded. `correlation` is that of the outermost call.
inline void record(CUpti_CallbackId function, const CUpti_CallbackData &call, uint32_t correlation) {
  const auto allocated = [&](Memory memory, auto address, size_t bytes, size_t pitchBytes = 0) {
    if (!address) return;
    Recorder::get()->addAllocation(
        {0, correlation, 0, uint64_t(address), double(bytes), double(pitchBytes), memory, deviceOf(call.context)});
  };
  const auto freed = [&](auto address) { Recorder::get()->addRelease(correlation, uint64_t(address)); };

#define WARPBENCH_AFTER(name, action)                                             \
  case CUPTI_DRIVER_TRACE_CBID_##name: {                                          \
    const auto &given = *static_cast<const name##_params *>(call.functionParams); \
    return action;                                                                \
  }
  switch (function) {
    WARPBENCH_AFTER(cuMemAlloc_v2, allocated(Memory::device, *given.dptr, given.bytesize))
    WARPBENCH_AFTER(cuMemAllocAsync, allocated(Memory::device, *given.dptr, given.bytesize))
    WARPBENCH_AFTER(cuMemAllocAsync_ptsz, allocated(Memory::device, *given.dptr, given.bytesize))
    WARPBENCH_AFTER(cuMemAllocFromPoolAsync, allocated(Memory::device, *given.dptr, given.bytesize))
    WARPBENCH_AFTER(cuMemAllocFromPoolAsync_ptsz, allocated(Memory::device, *given.dptr, given.bytesize))
    WARPBENCH_AFTER(cuMemAllocPitch_v2,
                    allocated(Memory::device, *given.dptr, *given.pPitch * given.Height, *given.pPitch))
    WARPBENCH_AFTER(cuMemAllocManaged, allocated(Memory::managed, *given.dptr, given.bytesize))
    WARPBENCH_AFTER(cuMemAllocHost_v2, allocated(Memory::pinned, *given.pp, given.bytesize))
    WARPBENCH_AFTER(cuMemHostAlloc, allocated(Memory::pinned, *given.pp, given.bytesize))
    WARPBENCH_AFTER(cuMemMap, allocated(Memory::device, given.ptr, given.size))
    WARPBENCH_AFTER(cuArrayCreate_v2, allocated(Memory::array, *given.pHandle, arrayBytes(*given.pAllocateArray, 1)))
    WARPBENCH_AFTER(cuArray3DCreate_v2, allocated(Memory::array, *given.pHandle,
                                                  arrayBytes(*given.pAllocateArray, given.pAllocateArray->Depth)))
    WARPBENCH_AFTER(cuMemFree_v2, freed(given.dptr))
    WARPBENCH_AFTER(cuMemFreeAsync, freed(given.dptr))
    WARPBENCH_AFTER(cuMemFreeAsync_ptsz, freed(given.dptr))
    WARPBENCH_AFTER(cuMemFreeHost, freed(given.p))
    WARPBENCH_AFTER(cuMemUnmap, freed(given.ptr))
    WARPBENCH_AFTER(cuArrayDestroy, freed(given.hArray))
    WARPBENCH_AFTER(cuStreamCreate, addStream(call.context, *given.phStream))
    WARPBENCH_AFTER(cuStreamCreateWithPriority, addStream(call.context, *given.phStream))
  }
#undef WARPBENCH_AFTER
}

}  // namespace warpbench::trace::effects
