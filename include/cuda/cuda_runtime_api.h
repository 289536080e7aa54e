// CUDA's runtime API, for any C or C++ compiler.
#pragma once

#include <cuda/driver_types.h>

#define __CUDA_RUNTIME_API_H__

#define CHIP_PICK(hip, cuda) cuda
#include <chip/api/begin.h>

#include <chip/api/declarations.h>

#ifdef __cplusplus
extern "C++" {
#include <chip/api/traits.h>

#include <chip/api/overloads.h>
#include <chip/api/textures.h>

#include <chip/api/cuda_only.h>
#include <chip/api/cuda_versions.h>
}
#endif

#include <chip/api/end.h>
