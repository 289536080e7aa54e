// 8-bit floating-point numbers as bits.
#pragma once

#include "../device/bits.h"

extern "C++" {
namespace __chip {

/// The codes that are not finite numbers: those of IEEE 754, the largest magnitude alone, or the negative zero alone.
enum specials { ieee_specials, largest_is_nan, negative_zero_is_nan };

template <int FractionBits, specials Specials> struct byte_format {
  static constexpr bool signed_zero = Specials != negative_zero_is_nan, has_infinity = Specials == ieee_specials;
  static constexpr int bias = (1 << (6 - FractionBits)) - signed_zero, unit = 1 << FractionBits;
  static constexpr int nan = signed_zero ? 0x7f : 0x80, largest = has_infinity ? 0x7f - unit : 0x7f - signed_zero;
  /// The reciprocal of the least positive number.
  static constexpr float finest = 1 << (bias - 1 + FractionBits);

  /// Without `saturate`, what is too large becomes infinite if it can, and NaN otherwise.
  static __CHIP_HOST_DEVICE unsigned char nearest(float value, bool saturate) {
    constexpr int dropped = 23 - FractionBits;
    unsigned word = bit_cast<unsigned>(value), size = word & 0x7fffffff;
    int code = int((size + (1u << (dropped - 1)) - 1 + (size >> dropped & 1)) >> dropped) - (127 - bias) * unit;
    if (size < (128u - bias) << 23)
      code = int(__builtin_rintf(bit_cast<float>(size) * finest));
    if (size > float_format::infinity || (size == float_format::infinity && !signed_zero))
      return nan;
    if (code > largest)
      code = largest + !saturate;
    return (unsigned char)(code || signed_zero ? code | (word >> 24 & 0x80) : 0);
  }
  /// Rounding to odd first keeps the second rounding right.
  static __CHIP_HOST_DEVICE unsigned char nearest(double value, bool saturate) {
    exact number = exactly(value);
    auto near = unsigned(float_format::encode(number, round_rz));
    bool inexact = near != float_format::encode(number, number.negative ? round_rd : round_ru);
    return nearest(bit_cast<float>(near | inexact), saturate);
  }

  static __CHIP_HOST_DEVICE float widen(unsigned char code) {
    int size = code & 0x7f;
    unsigned word = size < unit ? bit_cast<unsigned>(float(size) * (1 / finest))
                                : unsigned(size + (127 - bias) * unit) << (23 - FractionBits);
    if (has_infinity && size == largest + 1)
      word = float_format::infinity;
    else if (size > largest || code == nan)
      return bit_cast<float>(unsigned(float_format::nan));
    return bit_cast<float>(word | unsigned(code & 0x80) << 24);
  }
};

typedef byte_format<3, largest_is_nan> e4m3_format;
typedef byte_format<2, ieee_specials> e5m2_format;
typedef byte_format<3, negative_zero_is_nan> e4m3_fnuz_format;
typedef byte_format<2, negative_zero_is_nan> e5m2_fnuz_format;

} // namespace __chip
}
