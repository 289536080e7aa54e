// Reinterpreting and rounding numbers on their bits, on the host as well as the device.
#pragma once

#include "../qualifiers.h"

extern "C++" {
namespace __chip {

template <class To, class From> __CHIP_HOST_DEVICE To bit_cast(const From &from) {
  static_assert(sizeof(To) == sizeof(From), "the types differ in size");
  return __builtin_bit_cast(To, from);
}

/// Named as the suffixes of the intrinsics: to nearest even, towards zero, up and down.
enum rounding { round_rn, round_rz, round_ru, round_rd };
#define __CHIP_ROUNDINGS(X, ...) X(rn, __VA_ARGS__) X(rz, __VA_ARGS__) X(ru, __VA_ARGS__) X(rd, __VA_ARGS__)

/// A number as magnitude * 2^exponent.
struct exact {
  bool negative, infinite, nan;
  unsigned long long magnitude;
  int exponent;
};

/// An IEEE 754 binary format.
template <int ExponentBits, int FractionBits> struct format {
  typedef unsigned long long bits;
  static constexpr int bias = (1 << (ExponentBits - 1)) - 1;
  static constexpr bits sign = 1ull << (ExponentBits + FractionBits), unit = 1ull << FractionBits;
  static constexpr bits infinity = sign - unit, nan = sign - 1;

  static __CHIP_HOST_DEVICE exact decode(bits value) {
    bits size = value & nan;
    int field = int(size >> FractionBits);
    return {(value & sign) != 0, size == infinity, size > infinity, (size & (unit - 1)) | (field ? unit : 0),
            (field ? field : 1) - bias - FractionBits};
  }

  /// The rounded magnitude of a finite number, as if the exponent field had no upper limit.
  static __CHIP_HOST_DEVICE bits round(exact number, rounding mode) {
    if (!number.magnitude)
      return 0;
    int zeros = __builtin_clzll(number.magnitude), field = number.exponent + 63 - zeros + bias;
    int dropped = 63 - FractionBits + (field < 1 ? 1 - field : 0);
    bits aligned = number.magnitude << zeros, half = 1ull << 63;
    bits kept = dropped < 64 ? aligned >> dropped : 0, rest = dropped <= 64 ? aligned << (64 - dropped) : 1;
    bool up = mode == round_rn ? rest > half - (kept & 1) : rest && away(number, mode);
    return (bits(field < 1 ? 0 : field - 1) << FractionBits) + kept + up;
  }

  static __CHIP_HOST_DEVICE bits encode(exact number, rounding mode) {
    bits size = round(number, mode), limit = infinity - !(mode == round_rn || away(number, mode));
    size = number.infinite ? infinity + 0 : size < limit ? size : limit;
    return number.nan ? nan + 0 : size | (number.negative ? sign + 0 : 0);
  }

private:
  static __CHIP_HOST_DEVICE bool away(exact number, rounding mode) {
    return mode == (number.negative ? round_rd : round_ru);
  }
};
typedef format<5, 10> half_format;
typedef format<8, 7> bfloat16_format;
typedef format<8, 23> float_format;
typedef format<11, 52> double_format;

__CHIP_YIELDING __CHIP_HOST_DEVICE exact exactly(float value) {
  return float_format::decode(bit_cast<unsigned>(value));
}
__CHIP_YIELDING __CHIP_HOST_DEVICE exact exactly(double value) {
  return double_format::decode(bit_cast<unsigned long long>(value));
}
template <class Integer, class = decltype(Integer() % 1)> __CHIP_HOST_DEVICE exact exactly(Integer value) {
  bool negative = value <= Integer() && value != Integer();
  return {negative, false, false, negative ? 0 - (unsigned long long)value : (unsigned long long)value, 0};
}

template <class From> __CHIP_HOST_DEVICE float to_float(From value, rounding mode) {
  return mode == round_rn ? float(value) : bit_cast<float>(unsigned(float_format::encode(exactly(value), mode)));
}
template <class From> __CHIP_HOST_DEVICE double to_double(From value, rounding mode) {
  return mode == round_rn ? double(value) : bit_cast<double>(double_format::encode(exactly(value), mode));
}

#define __CHIP_TO_INTEGRAL(T, f)                                                                                       \
  __CHIP_HOST_DEVICE T to_integral(T value, rounding mode) {                                                           \
    return mode == round_rn   ? __builtin_rint##f(value)                                                               \
           : mode == round_rz ? __builtin_trunc##f(value)                                                              \
           : mode == round_ru ? __builtin_ceil##f(value)                                                               \
                              : __builtin_floor##f(value);                                                             \
  }
__CHIP_TO_INTEGRAL(float, f)
__CHIP_TO_INTEGRAL(double, )
#undef __CHIP_TO_INTEGRAL

} // namespace __chip
}
