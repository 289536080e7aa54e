// IEEE half-precision numbers, singly and in pairs.
#pragma once

#ifdef __cplusplus
#define __CHIP_N(before, after) before##half##after
#define __CHIP_T __half
#define __CHIP_T2 __half2
#define __CHIP_RAW __half_raw
#define __CHIP_RAW2 __half2_raw
#if !defined(__CUDA_NO_HALF_CONVERSIONS__) && !defined(__HIP_NO_HALF_CONVERSIONS__)
#define __CHIP_WITH_CONVERSIONS
#endif
#if !defined(__CUDA_NO_HALF_OPERATORS__) && !defined(__HIP_NO_HALF_OPERATORS__)
#define __CHIP_WITH_OPERATORS
#endif
#if !defined(__CUDA_NO_HALF2_OPERATORS__) && !defined(__HIP_NO_HALF2_OPERATORS__)
#define __CHIP_WITH_PAIR_OPERATORS
#endif
#include <chip/narrow/family.h>

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

__CHIP_HOST_DEVICE __half2 __half2half2(__half a) { return {a, a}; }

extern "C++" {
namespace __chip {
template <class, class> struct Channels;
template <> struct Channels<__half, void> {
  static constexpr int bits = 16, count = 1, kind = 2;
};
} // namespace __chip
}

#define __CUDA_FP16_TYPES_EXIST__
#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif
