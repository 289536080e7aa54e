// Bfloat16 numbers, singly and in pairs.
#pragma once

#include <cuda/cuda_fp16.h>

#ifdef __cplusplus
#define __CHIP_N(before, after) before##bfloat16##after
#define __CHIP_T __nv_bfloat16
#define __CHIP_T2 __nv_bfloat162
#define __CHIP_RAW __nv_bfloat16_raw
#define __CHIP_RAW2 __nv_bfloat162_raw
#if !defined(__CUDA_NO_BFLOAT16_CONVERSIONS__) && !defined(__HIP_NO_BFLOAT16_CONVERSIONS__)
#define __CHIP_WITH_CONVERSIONS
#endif
#if !defined(__CUDA_NO_BFLOAT16_OPERATORS__) && !defined(__HIP_NO_BFLOAT16_OPERATORS__)
#define __CHIP_WITH_OPERATORS
#endif
#if !defined(__CUDA_NO_BFLOAT162_OPERATORS__) && !defined(__HIP_NO_BFLOAT162_OPERATORS__)
#define __CHIP_WITH_PAIR_OPERATORS
#endif
#include <chip/narrow/family.h>

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

__CHIP_HOST_DEVICE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) { return {a, a}; }

#define __CUDA_BF16_TYPES_EXIST__
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif
