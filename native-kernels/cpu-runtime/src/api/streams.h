// Work is done when it is queued, which is one of the orders that a GPU may choose, unless a graph is capturing it.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "cuda_runtime.h"
#include "tracing.h"

// A piece of work whose arguments have been checked.
struct CUgraphNode_st {
  cudaGraphNodeType type;
  std::function<void()> work;
  warpbench::cpu::TracedWork traced = {};
};

// A node can depend only on nodes that exist, so the order of creation is always an order to run them in.
struct CUgraph_st {
  std::vector<std::shared_ptr<CUgraphNode_st>> nodes;
};

namespace warpbench::cpu {

using Operation = CUgraphNode_st;

constexpr int greatestStreamPriority = -5;

cudaError_t enqueue(cudaStream_t stream, const Operation &operation);
bool isCapturing(cudaStream_t stream);

// Each checks its arguments and fills in `operation`.
cudaError_t planCopy(const cudaMemcpy3DParms &copy, Operation &operation);
cudaError_t planFill(cudaPitchedPtr to, unsigned value, size_t valueBytes, cudaExtent extent, Operation &operation);
cudaError_t planLaunch(const cudaKernelNodeParams &launch, Operation &operation);

// Plans an operation with `plan(operation)` and queues it.
template <typename Plan>
cudaError_t planAndEnqueue(cudaStream_t stream, Plan plan) {
  Operation operation;
  const cudaError_t error = plan(operation);
  return error ? error : enqueue(stream, operation);
}

}  // namespace warpbench::cpu
