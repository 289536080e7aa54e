// HIP's host API and kernel language.
#pragma once

#include <hip/hip_runtime_api.h>

#include <chip/device.h>

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED_ATTRIBUTE
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

// clang-format off
#define __CHIP_LAUNCH(kernel, grid, block, sharedBytes, stream, ...) \
  do { kernel<<<(grid), (block), (sharedBytes), (stream)>>>(__VA_ARGS__); } while (0)
// clang-format on
#define hipLaunchKernelGGL(kernel, ...) __CHIP_LAUNCH((kernel), __VA_ARGS__)
