// The C++ forms that CUDA has and HIP has not.
#pragma once

template <class T>
cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies, size_t dependencyCount, const T &symbol,
                                           const void *from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return cudaGraphAddMemcpyNodeToSymbol(node, graph, dependencies, dependencyCount, __chip::symbolAddress(symbol), from,
                                        bytes, offset, kind);
}

template <class T>
cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *dependencies, size_t dependencyCount, void *to,
                                             const T &symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return cudaGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, dependencyCount, to, __chip::symbolAddress(symbol),
                                          bytes, offset, kind);
}

template <class T>
cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const T &symbol, const void *from, size_t bytes,
                                                 size_t offset, cudaMemcpyKind kind) {
  return cudaGraphMemcpyNodeSetParamsToSymbol(node, __chip::symbolAddress(symbol), from, bytes, offset, kind);
}

template <class T>
cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to, const T &symbol, size_t bytes,
                                                   size_t offset, cudaMemcpyKind kind) {
  return cudaGraphMemcpyNodeSetParamsFromSymbol(node, to, __chip::symbolAddress(symbol), bytes, offset, kind);
}

template <class T>
cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node, const T &symbol,
                                                     const void *from, size_t bytes, size_t offset,
                                                     cudaMemcpyKind kind) {
  return cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, node, __chip::symbolAddress(symbol), from, bytes, offset, kind);
}

template <class T>
cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node, void *to,
                                                       const T &symbol, size_t bytes, size_t offset,
                                                       cudaMemcpyKind kind) {
  return cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, to, __chip::symbolAddress(symbol), bytes, offset, kind);
}

/// A surface reference is a texture reference that kernels use as a surface object.
template <class T, int Type = cudaSurfaceType1D>
struct
#if defined(__HIP__) || defined(__CUDA__)
    __attribute__((device_builtin_surface_type))
#endif
    surface : surfaceReference {
  surface() : surfaceReference() {}
#if defined(__HIP__) || defined(__CUDA__)
  __attribute__((device)) operator cudaSurfaceObject_t() const { return *(const cudaSurfaceObject_t *)this; }
#endif
};

inline cudaError_t cudaBindSurfaceToArray(const surfaceReference &reference, cudaArray_const_t array,
                                          const cudaChannelFormatDesc &format) {
  return cudaBindSurfaceToArray(&reference, array, &format);
}

inline cudaError_t cudaBindSurfaceToArray(const surfaceReference &reference, cudaArray_const_t array) {
  cudaChannelFormatDesc format;
  cudaError_t status = cudaGetChannelDesc(&format, array);
  return status == cudaSuccess ? cudaBindSurfaceToArray(&reference, array, &format) : status;
}
