// 8-bit floating-point numbers, singly, in pairs and in fours.
#pragma once

#ifdef __cplusplus
#include <chip/narrow/bytes.h>

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

extern "C++" {
namespace __chip {
template <class Real>
__CHIP_HOST_DEVICE unsigned char narrow_byte(Real value, bool saturate, __nv_fp8_interpretation_t format) {
  return format == __NV_E4M3 ? e4m3_format::nearest(value, saturate) : e5m2_format::nearest(value, saturate);
}
__CHIP_HOST_DEVICE float widen_byte(unsigned char code, __nv_fp8_interpretation_t format) {
  return format == __NV_E4M3 ? e4m3_format::widen(code) : e5m2_format::widen(code);
}
} // namespace __chip

__CHIP_BYTE_FLOAT_FUNCTIONS(__nv)

#define __CHIP_BYTE_FLOATS(format)                                                                                     \
  struct __nv_fp8_##format : __chip::byte_float<__chip::format##_format> {                                             \
    using byte_float::byte_float;                                                                                      \
    __CHIP_HOST_DEVICE explicit operator float() const { return __chip::format##_format::widen(__x); }                 \
    __CHIP_HOST_DEVICE explicit operator double() const { return double(float(*this)); }                               \
    __CHIP_HOST_DEVICE explicit operator __half() const { return __float2half(float(*this)); }                         \
    __CHIP_HOST_DEVICE explicit operator __nv_bfloat16() const { return __float2bfloat16(float(*this)); }              \
  };                                                                                                                   \
  __CHIP_BYTE_FLOAT_VECTORS(__nv, format, explicit)
__CHIP_BYTE_FLOATS(e4m3)
__CHIP_BYTE_FLOATS(e5m2)
#undef __CHIP_BYTE_FLOATS
}

#define __CUDA_FP8_TYPES_EXIST__
#endif
