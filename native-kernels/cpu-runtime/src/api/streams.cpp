// Streams, events and stream capture.
#include "streams.h"

#include <algorithm>
#include <chrono>
#include <optional>

#include "../engine/grid.h"
#include "errors.h"
#include "handles.h"

namespace warpbench::cpu {

// Shared by the stream that began it and those that joined through an event.
struct Capture {
  CUgraph_st graph;
  cudaStream_t origin = nullptr;
  bool blocksLegacyStream = false, isInvalid = false, hasEnded = false;
};

}  // namespace warpbench::cpu

struct CUstream_st {
  unsigned flags;
  int priority;
  std::shared_ptr<warpbench::cpu::Capture> capture;
  // In a trace.
  unsigned number;
};

struct CUevent_st {
  unsigned flags;
  std::optional<std::chrono::steady_clock::time_point> time;
  std::shared_ptr<warpbench::cpu::Capture> capture;
};

namespace warpbench::cpu {
namespace {

using Streams = Handles<CUstream_st>;
using Events = Handles<CUevent_st>;

// The capture that this host thread began, which its use of the legacy stream would break.
thread_local std::weak_ptr<Capture> ownCapture;

bool isLegacy(cudaStream_t stream) { return !stream || stream == cudaStreamLegacy; }

Capture *active(const std::shared_ptr<Capture> &capture) {
  return capture && !capture->hasEnded ? capture.get() : nullptr;
}

cudaError_t invalidate(Capture &capture, cudaError_t error) {
  capture.isInvalid = true;
  return error;
}

template <typename Body>
cudaError_t withStream(cudaStream_t handle, Body body) {
  return apiCall([&] {
    CUstream_st legacy = {};
    thread_local CUstream_st perThread = {};
    if (isLegacy(handle)) return body(legacy);
    if (handle == cudaStreamPerThread) {
      if (perThread.number == 0) perThread.number = traceNewStream();
      return body(perThread);
    }
    const auto stream = Streams::find(handle);
    return stream ? body(*stream) : cudaErrorInvalidResourceHandle;
  });
}

template <typename Body>
cudaError_t withEvent(cudaEvent_t handle, Body body) {
  return apiCall([&] {
    const auto event = Events::find(handle);
    return event ? body(event) : cudaErrorInvalidResourceHandle;
  });
}

}  // namespace

cudaError_t enqueue(cudaStream_t handle, const Operation &operation) {
  return withStream(handle, [&](CUstream_st &stream) {
    if (Capture *capture = active(stream.capture)) {
      if (capture->isInvalid) return cudaErrorStreamCaptureInvalidated;
      capture->graph.nodes.push_back(std::make_shared<Operation>(operation));
      return cudaSuccess;
    }
    Capture *own = active(ownCapture.lock());
    if (own && own->blocksLegacyStream && isLegacy(handle)) return invalidate(*own, cudaErrorStreamCaptureImplicit);
    runTraced(operation.work, operation.traced, stream.number);
    return cudaSuccess;
  });
}

bool isCapturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaStreamIsCapturing(stream, &status);
  return status != cudaStreamCaptureStatusNone;
}

}  // namespace warpbench::cpu

using namespace warpbench::cpu;

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  const TracedCall traced(__func__);
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  const TracedCall traced(__func__);
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
  const TracedCall traced(__func__);
  return apiCall([&] {
    if (!stream || flags > cudaStreamNonBlocking) return cudaErrorInvalidValue;
    return give(stream,
                Streams::add({flags, std::clamp(priority, greatestStreamPriority, 0), nullptr, traceNewStream()}));
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned *flags) {
  const TracedCall traced(__func__);
  return withStream(handle, [&](CUstream_st &stream) { return give(flags, stream.flags); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t handle, int *priority) {
  const TracedCall traced(__func__);
  return withStream(handle, [&](CUstream_st &stream) { return give(priority, stream.priority); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const TracedCall traced(__func__);
  return apiCall([&] { return Streams::remove(stream) ? cudaSuccess : cudaErrorInvalidResourceHandle; });
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  const TracedCall traced(__func__);
  flushKernelOutput();
  return withStream(handle, [&](CUstream_st &stream) {
    Capture *capture = active(isLegacy(handle) ? ownCapture.lock() : stream.capture);
    return capture ? invalidate(*capture, cudaErrorStreamCaptureUnsupported) : cudaSuccess;
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  const TracedCall traced(__func__);
  return cudaStreamSynchronize(stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t awaited, unsigned) {
  const TracedCall traced(__func__);
  return withStream(handle, [&](CUstream_st &stream) {
    return withEvent(awaited, [&](const auto &event) {
      Capture *own = active(stream.capture), *joined = active(event->capture);
      if (!joined) return own && event->time ? invalidate(*own, cudaErrorStreamCaptureIsolation) : cudaSuccess;
      if (isLegacy(handle)) return invalidate(*joined, cudaErrorStreamCaptureImplicit);
      if (own && own != joined) return invalidate(*own, cudaErrorStreamCaptureMerge);
      stream.capture = event->capture;
      return cudaSuccess;
    });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
  const TracedCall traced(__func__);
  if (!function) return noted(cudaErrorInvalidValue);
  flushKernelOutput();
  return enqueue(stream, {cudaGraphNodeTypeHost, [=] { function(data); }});
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data, unsigned flags) {
  const TracedCall traced(__func__);
  if (!callback || flags) return noted(cudaErrorInvalidValue);
  if (const cudaError_t error = cudaStreamSynchronize(stream)) return error;
  callback(stream, cudaSuccess, data);
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  const TracedCall traced(__func__);
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  const TracedCall traced(__func__);
  return apiCall([&] {
    return event ? give(event, Events::add({flags, std::nullopt, nullptr})) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const TracedCall traced(__func__);
  return apiCall([&] { return Events::remove(event) ? cudaSuccess : cudaErrorInvalidResourceHandle; });
}

cudaError_t cudaEventRecord(cudaEvent_t recorded, cudaStream_t handle) {
  const TracedCall traced(__func__);
  return withStream(handle, [&](CUstream_st &stream) {
    return withEvent(recorded, [&](const auto &event) {
      event->capture = active(stream.capture) ? stream.capture : nullptr;
      event->time = event->capture ? std::nullopt : std::optional(std::chrono::steady_clock::now());
      return cudaSuccess;
    });
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
  const TracedCall traced(__func__);
  flushKernelOutput();
  return withEvent(handle,
                   [](const auto &event) { return active(event->capture) ? cudaErrorCapturedEvent : cudaSuccess; });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  const TracedCall traced(__func__);
  return cudaEventSynchronize(event);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t first, cudaEvent_t second) {
  const TracedCall traced(__func__);
  return withEvent(first, [&](const auto &start) {
    return withEvent(second, [&](const auto &end) {
      if (!start->time || !end->time || (start->flags | end->flags) & cudaEventDisableTiming)
        return cudaErrorInvalidResourceHandle;
      return give(milliseconds, std::chrono::duration<float, std::milli>(*end->time - *start->time).count());
    });
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode) {
  const TracedCall traced(__func__);
  return withStream(handle, [&](CUstream_st &stream) {
    if (isLegacy(handle)) return cudaErrorStreamCaptureUnsupported;
    if (active(stream.capture)) return cudaErrorIllegalState;
    ownCapture = stream.capture = std::make_shared<Capture>();
    stream.capture->origin = handle;
    stream.capture->blocksLegacyStream = !(stream.flags & cudaStreamNonBlocking);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t *graph) {
  const TracedCall traced(__func__);
  return withStream(handle, [&](CUstream_st &stream) {
    Capture *capture = active(stream.capture);
    if (!capture) return cudaErrorIllegalState;
    if (capture->origin != handle) return cudaErrorStreamCaptureUnmatched;
    capture->hasEnded = true;
    if (graph) *graph = capture->isInvalid ? nullptr : Handles<CUgraph_st>::add(std::move(capture->graph));
    return capture->isInvalid ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t handle, cudaStreamCaptureStatus *status) {
  const TracedCall traced(__func__);
  return withStream(handle, [&](CUstream_st &stream) {
    const Capture *capture = active(stream.capture);
    if (!capture) return give(status, cudaStreamCaptureStatusNone);
    return give(status, capture->isInvalid ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive);
  });
}
