// CUDA's runtime API and kernel language.
#pragma once

#include <cuda/cuda_runtime_api.h>

#include <chip/device.h>

#ifdef __CHIP_KERNEL_LANGUAGE
extern "C++" {
#include <chip/device/cuda_runtime.h>
}
#endif

#define __CUDA_RUNTIME_H__
