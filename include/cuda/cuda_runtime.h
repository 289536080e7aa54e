// CUDA's runtime API and kernel language.
#pragma once

#include <cuda/cuda_runtime_api.h>

#include <chip/device.h>

#define __CUDA_RUNTIME_H__
