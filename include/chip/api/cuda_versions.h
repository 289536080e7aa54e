// The exported functions have the signatures of CUDA 12. These overloads add those of CUDA 11 and 13.
#pragma once

inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph, cudaGraphNode_t *errorNode, char *log,
                                        size_t logBytes) {
  if (errorNode)
    *errorNode = nullptr;
  if (log && logBytes)
    *log = 0;
  return cudaGraphInstantiate(exec, graph, 0);
}

inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphNode_t *errorNode,
                                       cudaGraphExecUpdateResult *result) {
  cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, nullptr, nullptr};
  cudaError_t status = cudaGraphExecUpdate(exec, graph, &info);
  if (errorNode)
    *errorNode = info.errorNode;
  if (result)
    *result = info.result;
  return status;
}

namespace __chip {

inline int deviceAt(cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeInvalid)
    return cudaInvalidDeviceId;
  return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

/// Every edge is an ordinary one, which is all zeros.
inline cudaError_t describeEdges(cudaError_t status, cudaGraphEdgeData *edges, const size_t *count) {
  for (size_t i = 0; status == cudaSuccess && edges && i < *count; ++i)
    edges[i] = cudaGraphEdgeData();
  return status;
}

} // namespace __chip

inline cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
  return cudaMemAdvise(pointer, bytes, advice, __chip::deviceAt(location));
}

inline cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                                        cudaStream_t stream = 0) {
  return flags ? cudaErrorInvalidValue : cudaMemPrefetchAsync(pointer, bytes, __chip::deviceAt(location), stream);
}

#define cudaMemAdvise_v2 cudaMemAdvise
#define cudaMemPrefetchAsync_v2 cudaMemPrefetchAsync

// Edge data only lets a node start early, so a full dependency honours it.

inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                            const cudaGraphEdgeData *, size_t count) {
  return cudaGraphAddDependencies(graph, from, to, count);
}

inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                               const cudaGraphNode_t *to, const cudaGraphEdgeData *, size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, count);
}

inline cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                    const cudaGraphEdgeData *, size_t dependencyCount,
                                    cudaGraphNodeParams *parameters) {
  return cudaGraphAddNode(node, graph, dependencies, dependencyCount, parameters);
}

inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                       const cudaGraphEdgeData *, size_t dependencyCount,
                                                       unsigned flags) {
  return cudaStreamUpdateCaptureDependencies(stream, dependencies, dependencyCount, flags);
}

inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                            unsigned long long *id, cudaGraph_t *graph,
                                            const cudaGraphNode_t **dependencies, const cudaGraphEdgeData **edges,
                                            size_t *dependencyCount) {
  if (edges)
    *edges = nullptr;
  return cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies, dependencyCount);
}

inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                     cudaGraphEdgeData *edges, size_t *count) {
  return __chip::describeEdges(cudaGraphGetEdges(graph, from, to, count), edges, count);
}

inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges,
                                                size_t *count) {
  return __chip::describeEdges(cudaGraphNodeGetDependencies(node, nodes, count), edges, count);
}

inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                  cudaGraphEdgeData *edges, size_t *count) {
  return __chip::describeEdges(cudaGraphNodeGetDependentNodes(node, nodes, count), edges, count);
}
