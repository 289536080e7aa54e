// HIP's older bfloat16 type, which computes as a float.
#pragma once

#include <chip/narrow/formats.h>

struct hip_bfloat16 {
  unsigned short data;

  enum truncate_t { truncate };
  hip_bfloat16() = default;
  __CHIP_HOST_DEVICE explicit hip_bfloat16(float value) : data(__chip::bfloat16_bits::nearest(value)) {}
  __CHIP_HOST_DEVICE explicit hip_bfloat16(float value, truncate_t)
      : data(__chip::bfloat16_bits::from(value, __chip::round_rz)) {}
  __CHIP_HOST_DEVICE operator float() const { return __chip::bfloat16_bits::widen(data); }
  __CHIP_HOST_DEVICE hip_bfloat16 &operator=(float value) { return *this = hip_bfloat16(value); }
  __CHIP_HOST_DEVICE hip_bfloat16 operator-() const { return hip_bfloat16(-float(*this)); }
  static __CHIP_HOST_DEVICE hip_bfloat16 round_to_bfloat16(float value) { return hip_bfloat16(value); }
  static __CHIP_HOST_DEVICE hip_bfloat16 round_to_bfloat16(float value, truncate_t) {
    return hip_bfloat16(value, truncate);
  }
};

#define __CHIP_OPERATOR(op)                                                                                            \
  __CHIP_HOST_DEVICE hip_bfloat16 operator op(hip_bfloat16 a, hip_bfloat16 b) {                                        \
    return hip_bfloat16(float(a) op float(b));                                                                         \
  }                                                                                                                    \
  __CHIP_HOST_DEVICE hip_bfloat16 &operator op## = (hip_bfloat16 & a, hip_bfloat16 b) { return a = a op b; }
__CHIP_OPERATOR(+)
__CHIP_OPERATOR(-)
__CHIP_OPERATOR(*)
__CHIP_OPERATOR(/)
#undef __CHIP_OPERATOR
