// Graphs, whether captured or built by hand.
#include <algorithm>

#include "errors.h"
#include "handles.h"
#include "streams.h"

// It keeps the graph's nodes only to know their handles. What it runs is its own copy of their work.
struct CUgraphExec_st {
  CUgraph_st source;
  std::vector<warpbench::cpu::Operation> operations;
};

namespace warpbench::cpu {
namespace {

template <typename Object, typename Body>
cudaError_t withObject(Object *handle, Body body) {
  return apiCall([&] {
    const auto object = Handles<Object>::find(handle);
    return object ? body(*object) : cudaErrorInvalidValue;
  });
}

// The number of nodes if it is not one of them.
size_t indexIn(const CUgraph_st &graph, cudaGraphNode_t node) {
  return size_t(
      std::find_if(graph.nodes.begin(), graph.nodes.end(), [=](const auto &own) { return own.get() == node; }) -
      graph.nodes.begin());
}

template <typename Plan>
cudaError_t addNode(cudaGraphNode_t *node, cudaGraph_t handle, const cudaGraphNode_t *after, size_t count, Plan plan) {
  return withObject(handle, [&](CUgraph_st &graph) {
    const auto isOwn = [&](cudaGraphNode_t earlier) { return indexIn(graph, earlier) < graph.nodes.size(); };
    if (!node || (count > 0 && !after) || !std::all_of(after, after + count, isOwn)) return cudaErrorInvalidValue;
    const auto operation = std::make_shared<Operation>();
    if (const cudaError_t error = plan(*operation)) return error;
    graph.nodes.push_back(operation);
    return give(node, operation.get());
  });
}

std::vector<Operation> operationsOf(const CUgraph_st &graph) {
  std::vector<Operation> operations;
  for (const auto &node : graph.nodes) operations.push_back(*node);
  return operations;
}

}  // namespace
}  // namespace warpbench::cpu

using namespace warpbench::cpu;

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
  const TracedCall traced(__func__);
  return apiCall(
      [&] { return graph && flags == 0 ? give(graph, Handles<CUgraph_st>::add({})) : cudaErrorInvalidValue; });
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t handle) {
  const TracedCall traced(__func__);
  return withObject(handle, [&](CUgraph_st &graph) {
    if (const cudaError_t error = cudaGraphCreate(clone, 0)) return error;
    for (const auto &node : graph.nodes) (*clone)->nodes.push_back(std::make_shared<Operation>(*node));
    return cudaSuccess;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  const TracedCall traced(__func__);
  return apiCall([&] { return Handles<CUgraph_st>::remove(graph) ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t handle, cudaGraphNode_t *nodes, size_t *count) {
  const TracedCall traced(__func__);
  return withObject(handle, [&](CUgraph_st &graph) {
    if (!nodes || !count) return give(count, graph.nodes.size());
    for (size_t index = 0; index < *count; index++)
      nodes[index] = index < graph.nodes.size() ? graph.nodes[index].get() : nullptr;
    return give(count, std::min(*count, graph.nodes.size()));
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
  const TracedCall traced(__func__);
  return node ? give(type, node->type) : noted(cudaErrorInvalidValue);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                  size_t count) {
  const TracedCall traced(__func__);
  return addNode(node, graph, after, count, [](Operation &operation) {
    return give(&operation, {cudaGraphNodeTypeEmpty, [] {}});
  });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
                                   const cudaKernelNodeParams *launch) {
  const TracedCall traced(__func__);
  return addNode(node, graph, after, count,
                 [=](Operation &operation) { return launch ? planLaunch(*launch, operation) : cudaErrorInvalidValue; });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
                                   const cudaMemcpy3DParms *copy) {
  const TracedCall traced(__func__);
  return addNode(node, graph, after, count,
                 [=](Operation &operation) { return copy ? planCopy(*copy, operation) : cudaErrorInvalidValue; });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
                                   const cudaMemsetParams *fill) {
  const TracedCall traced(__func__);
  return addNode(node, graph, after, count, [=](Operation &operation) {
    if (!fill || (fill->elementSize != 1 && fill->elementSize != 2 && fill->elementSize != 4))
      return cudaErrorInvalidValue;
    return planFill({fill->dst, fill->pitch, 0, 0}, fill->value, fill->elementSize,
                    {fill->width * fill->elementSize, fill->height, 1}, operation);
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
                                 const cudaHostNodeParams *call) {
  const TracedCall traced(__func__);
  return addNode(node, graph, after, count, [=](Operation &operation) {
    if (!call || !call->fn) return cudaErrorInvalidValue;
    return give(&operation, {cudaGraphNodeTypeHost, [own = *call] { own.fn(own.userData); }});
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t handle, unsigned long long) {
  const TracedCall traced(__func__);
  return withObject(handle, [&](CUgraph_st &graph) {
    return executable ? give(executable, Handles<CUgraphExec_st>::add({graph, operationsOf(graph)}))
                      : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags) {
  const TracedCall traced(__func__);
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t handle, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *launch) {
  const TracedCall traced(__func__);
  return withObject(handle, [&](CUgraphExec_st &executable) {
    const size_t index = indexIn(executable.source, node);
    const bool isKernel = index < executable.operations.size() && node->type == cudaGraphNodeTypeKernel;
    return isKernel && launch ? planLaunch(*launch, executable.operations[index]) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream) {
  const TracedCall traced(__func__);
  return withObject(handle, [&](CUgraphExec_st &executable) {
    for (const Operation &operation : executable.operations) {
      if (const cudaError_t error = stickyError() ? cudaSuccess : enqueue(stream, operation)) return error;
    }
    return cudaSuccess;
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  const TracedCall traced(__func__);
  return apiCall([&] { return Handles<CUgraphExec_st>::remove(executable) ? cudaSuccess : cudaErrorInvalidValue; });
}
