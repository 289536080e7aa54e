// The part of CUDA's runtime API that kernels may call.
#pragma once

/// A handle is the address of its value.
__CHIP_DEVICE void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  *reinterpret_cast<volatile unsigned *>(handle) = value;
}

/// Knows the codes that the functions below return.
__CHIP_DEVICE const char *cudaGetErrorString(cudaError_t error) {
  switch (error) {
  case cudaSuccess: return "no error";
  case cudaErrorMemoryAllocation: return "out of memory";
  default: return "invalid argument";
  }
}

#ifdef __CUDACC_RDC__

__CHIP_LIBRARY void __chip_queue_transfer(bool isFill, size_t to, size_t from, size_t bytes, const void *stream);

__CHIP_DEVICE cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                                          cudaStream_t stream = 0) {
  if (kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
    return cudaErrorInvalidMemcpyDirection;
  __chip_queue_transfer(false, reinterpret_cast<size_t>(to), reinterpret_cast<size_t>(from), bytes, stream);
  return cudaSuccess;
}

__CHIP_DEVICE cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream = 0) {
  __chip_queue_transfer(true, reinterpret_cast<size_t>(to), value & 255, bytes, stream);
  return cudaSuccess;
}

__CHIP_DEVICE cudaError_t cudaMalloc(void **pointer, size_t bytes) {
  *pointer = malloc(bytes);
  return *pointer ? cudaSuccess : cudaErrorMemoryAllocation;
}

template <class T> __CHIP_DEVICE cudaError_t cudaMalloc(T **pointer, size_t bytes) {
  return cudaMalloc((void **)pointer, bytes);
}

__CHIP_DEVICE cudaError_t cudaFree(void *pointer) {
  free(pointer);
  return cudaSuccess;
}

// A kernel's work runs in the order in which it was started, and so in every order that streams and events can ask for.

__CHIP_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  *stream = cudaStreamFireAndForget;
  return flags == cudaStreamNonBlocking ? cudaSuccess : cudaErrorInvalidValue;
}

__CHIP_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  *event = nullptr;
  return flags == cudaEventDisableTiming ? cudaSuccess : cudaErrorInvalidValue;
}

__CHIP_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
__CHIP_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
__CHIP_DEVICE cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0) { return cudaSuccess; }
__CHIP_DEVICE cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) { return cudaSuccess; }

// It is the host that checks a launch, and that reports a failure.

__CHIP_DEVICE cudaError_t cudaGetLastError() { return cudaSuccess; }
__CHIP_DEVICE cudaError_t cudaPeekAtLastError() { return cudaSuccess; }

#endif
