// CCCL must see this compiler as the Clang that it is, compiling CUDA 12: in HIP programs too.
#pragma once

#if defined(__HIPCC__) && defined(__clang__)
#include <hip/hip_runtime.h>

#include <cuda/cuda_runtime.h>

typedef hipError_t cudaError;

#define __CUDACC__ 1
#define __CUDA__ 1
#ifdef __HIP_DEVICE_COMPILE__
#define __CUDA_ARCH__ 800
#endif
#endif
#ifdef __CUDACC__
#include <cuda/cuda.h>
#endif

#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX
#endif

#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")
