// The types and constants of CUDA's runtime API.
#pragma once

#include <chip/vector_types.h>

#include <stddef.h>
#include <stdint.h>

// The compiler's own dialect names the types that both share, whichever header comes first.
#ifdef __HIPCC__
#include <hip/driver_types.h>
#endif

#define CHIP_PICK(hip, cuda) cuda
#include <chip/api/begin.h>

#include <chip/api/types.h>

typedef const void *cudaNodeSymbol;
typedef textureReference surfaceReference;
#define cudaSurfaceType1D cudaTextureType1D
#define cudaSurfaceType2D cudaTextureType2D
#define cudaSurfaceType3D cudaTextureType3D
#define cudaSurfaceTypeCubemap cudaTextureTypeCubemap
#define cudaSurfaceType1DLayered cudaTextureType1DLayered
#define cudaSurfaceType2DLayered cudaTextureType2DLayered
#define cudaSurfaceTypeCubemapLayered cudaTextureTypeCubemapLayered

#include <chip/api/end.h>

// Programs test for this header by its guard.
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 12040
#define CUDARTAPI
#define CUDART_CB
#define CUDA_IPC_HANDLE_SIZE 64
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)
