// The function and variable qualifiers of HIP and CUDA. Other compilers, and C, see them as nothing.
#pragma once

#if (defined(__HIP__) || defined(__CUDACC__)) && defined(__clang__)
/// Defined where kernels can be compiled: on both the host and the device side of hipcc and cucc.
#define __CHIP_KERNEL_LANGUAGE 1
#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
#define __CHIP_DEVICE_SIDE 1
#endif
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
// __noinline__ is a keyword here. A macro would break libstdc++'s __attribute__((__noinline__)).
#else
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __grid_constant__
#define __inline_hint__
#define __maxnreg__(count)
#define __device_builtin__

#define __CHIP_DEVICE __device__ __inline__ __attribute__((always_inline))
#ifdef __cplusplus
#define __CHIP_HOST_DEVICE __host__ __device__ __inline__ __attribute__((always_inline))
#else
#define __CHIP_HOST_DEVICE static __inline__
#endif
/// A function that bitcode/device defines.
#define __CHIP_LIBRARY extern "C" __device__ __attribute__((nothrow))

// Functions that programs often define for themselves are templates, so that the program's definition wins and does
// not clash. The parameter is a number, so that min<long>(a, b) never means ours.
#define __CHIP_YIELDING template <int = 0>
