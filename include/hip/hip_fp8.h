// 8-bit floating-point numbers: the formats that CUDA has, and AMD's without infinities or a negative zero.
#pragma once

#include <hip/hip_bf16.h>

#ifdef __cplusplus
#include <chip/narrow/bytes.h>

#define HIP_FP8_TYPE_OCP 1
#define HIP_FP8_TYPE_FNUZ 1

enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };
enum __hip_fp8_interpretation_t { __HIP_E4M3, __HIP_E5M2, __HIP_E4M3_FNUZ, __HIP_E5M2_FNUZ };

extern "C++" {
#define __CHIP_IN_FORMAT(call)                                                                                         \
  (format == __HIP_E4M3        ? e4m3_format::call                                                                     \
   : format == __HIP_E5M2      ? e5m2_format::call                                                                     \
   : format == __HIP_E4M3_FNUZ ? e4m3_fnuz_format::call                                                                \
                               : e5m2_fnuz_format::call)
namespace __chip {
template <class Real>
__CHIP_HOST_DEVICE unsigned char narrow_byte(Real value, bool saturate, __hip_fp8_interpretation_t format) {
  return __CHIP_IN_FORMAT(nearest(value, saturate));
}
__CHIP_HOST_DEVICE float widen_byte(unsigned char code, __hip_fp8_interpretation_t format) {
  return __CHIP_IN_FORMAT(widen(code));
}
} // namespace __chip
#undef __CHIP_IN_FORMAT

__CHIP_BYTE_FLOAT_FUNCTIONS(__hip)

// Unlike CUDA's, these convert without a cast.
#define __CHIP_BYTE_FLOATS(format)                                                                                     \
  struct __hip_fp8_##format : __chip::byte_float<__chip::format##_format> {                                            \
    __hip_fp8_##format() = default;                                                                                    \
    template <class T, class = decltype(__chip::as_real(T()))>                                                         \
    __CHIP_HOST_DEVICE __hip_fp8_##format(T value) : byte_float(value) {}                                              \
    __CHIP_HOST_DEVICE operator float() const { return __chip::format##_format::widen(__x); }                          \
  };                                                                                                                   \
  __CHIP_BYTE_FLOAT_VECTORS(__hip, format, )
__CHIP_BYTE_FLOATS(e4m3)
__CHIP_BYTE_FLOATS(e5m2)
__CHIP_BYTE_FLOATS(e4m3_fnuz)
__CHIP_BYTE_FLOATS(e5m2_fnuz)
#undef __CHIP_BYTE_FLOATS
}
#endif
