// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once

#include "../builtins.h"
#include "../vector_types.h"

// Each member is a property, so reading it is one call of a builtin with a constant axis.
#define __CHIP_AXIS(builtin, name, axis)                                                                               \
  static __CHIP_DEVICE unsigned __get_##name() { return builtin(axis); }                                               \
  __declspec(property(get = __get_##name)) unsigned name;
#define __CHIP_COORDINATES(variable, builtin)                                                                          \
  struct builtin##_t {                                                                                                 \
    __CHIP_AXIS(builtin, x, 0)                                                                                         \
    __CHIP_AXIS(builtin, y, 1)                                                                                         \
    __CHIP_AXIS(builtin, z, 2)                                                                                         \
    __CHIP_DEVICE operator uint3() const { return uint3{x, y, z}; }                                                    \
    __CHIP_DEVICE operator dim3() const { return dim3(x, y, z); }                                                      \
  };                                                                                                                   \
  static constexpr builtin##_t variable{};

__CHIP_COORDINATES(threadIdx, __chip_thread_idx)
__CHIP_COORDINATES(blockIdx, __chip_block_idx)
__CHIP_COORDINATES(blockDim, __chip_block_dim)
__CHIP_COORDINATES(gridDim, __chip_grid_dim)
#undef __CHIP_COORDINATES
#undef __CHIP_AXIS

static constexpr int warpSize = 32;

#define hipThreadIdx_x (::threadIdx.x)
#define hipThreadIdx_y (::threadIdx.y)
#define hipThreadIdx_z (::threadIdx.z)
#define hipBlockIdx_x (::blockIdx.x)
#define hipBlockIdx_y (::blockIdx.y)
#define hipBlockIdx_z (::blockIdx.z)
#define hipBlockDim_x (::blockDim.x)
#define hipBlockDim_y (::blockDim.y)
#define hipBlockDim_z (::blockDim.z)
#define hipGridDim_x (::gridDim.x)
#define hipGridDim_y (::gridDim.y)
#define hipGridDim_z (::gridDim.z)
