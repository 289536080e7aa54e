// The formats float and double, and the operations on them that every device has.
#pragma once

#include "Primitives.h"

#include <stdint.h>

namespace chip::math {

template <class T> struct Format;
template <> struct Format<float> {
  using Bits = uint32_t;
  using SignedBits = int32_t;
  static constexpr int fractionBits = 23, bias = 127;
};
template <> struct Format<double> {
  using Bits = uint64_t;
  using SignedBits = int64_t;
  static constexpr int fractionBits = 52, bias = 1023;
};

template <class T> using Bits = typename Format<T>::Bits;
template <class T> using SignedBits = typename Format<T>::SignedBits;
template <class T> constexpr bool isFloat = sizeof(T) == 4;
template <class T> constexpr int fractionBits = Format<T>::fractionBits;
template <class T> constexpr int bias = Format<T>::bias;
template <class T> constexpr T infinity = __builtin_inff();
template <class T> constexpr T notANumber = __builtin_nanf("");

template <class T> CHIP_INLINE constexpr Bits<T> bitsOf(T x) { return __builtin_bit_cast(Bits<T>, x); }
template <class T> CHIP_INLINE constexpr T fromBits(Bits<T> bits) { return __builtin_bit_cast(T, bits); }
/// For the exponent of a normal number.
template <class T> CHIP_INLINE constexpr T powerOfTwo(int n) {
  return fromBits<T>(Bits<T>(n + bias<T>) << fractionBits<T>);
}
template <class T> constexpr T smallestNormal = powerOfTwo<T>(1 - bias<T>);

template <class T> CHIP_INLINE T mulAdd(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }
template <class T> CHIP_INLINE T absolute(T x) { return __builtin_elementwise_abs(x); }
template <class T> CHIP_INLINE T withSign(T x, T sign) { return __builtin_elementwise_copysign(x, sign); }
template <class T> CHIP_INLINE T squareRoot(T x) { return __builtin_elementwise_sqrt(x); }
template <class T> CHIP_INLINE T wholePart(T x) { return __builtin_elementwise_trunc(x); }
template <class T> CHIP_INLINE bool isNan(T x) { return __builtin_isunordered(x, x); }
template <class T> CHIP_INLINE bool isNegative(T x) { return SignedBits<T>(bitsOf(x)) < 0; }
/// These keep a NaN in `x`.
template <class T> CHIP_INLINE T atMost(T x, T limit) { return limit < x ? limit : x; }
template <class T> CHIP_INLINE T atLeast(T x, T limit) { return limit > x ? limit : x; }
template <class T> CHIP_INLINE T clamp(T x, T limit) { return atLeast(atMost(x, limit), -limit); }

template <class T, class... Rest> CHIP_INLINE T horner(T x, T first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0)
    return first;
  else
    return mulAdd(horner(x, rest...), x, first);
}

template <class T> struct Rounded {
  T value;
  int integer;
};

/// The whole number nearest to x * factor, which is below 2^22 as a float and 2^31 as a double.
template <class T> CHIP_INLINE Rounded<T> roundProduct(T x, T factor) {
  constexpr T shift = T(1.5) * powerOfTwo<T>(fractionBits<T>);
  T shifted = mulAdd(x, factor, shift);
  return {shifted - shift, static_cast<int>(bitsOf(shifted) - bitsOf(shift))};
}

/// x * 2^n for x near 1 and n up to twice the exponent range, so that the result may overflow or be subnormal.
template <class T> CHIP_INLINE T scale(T x, int n) { return x * powerOfTwo<T>(n >> 1) * powerOfTwo<T>(n - (n >> 1)); }

template <class T> struct Split {
  T fraction;
  int exponent;
};

/// A positive finite x as fraction * 2^exponent, with the fraction in [lowest, 2 * lowest).
template <class T> CHIP_INLINE Split<T> split(T x, T lowest = 1) {
  bool subnormal = x < smallestNormal<T>;
  Bits<T> bits = bitsOf(subnormal ? x * powerOfTwo<T>(fractionBits<T>) : x);
  SignedBits<T> exponent = SignedBits<T>(bits - bitsOf(lowest)) >> fractionBits<T>;
  return {fromBits<T>(bits - (Bits<T>(exponent) << fractionBits<T>)),
          static_cast<int>(exponent) - (subnormal ? fractionBits<T> : 0)};
}

template <class T> CHIP_INLINE bool isPositiveFinite(T x) { return bitsOf(x) - 1 < bitsOf(infinity<T>) - 1; }

} // namespace chip::math

// Exports __chip_NAMEf and __chip_NAME from a template, or from a function of doubles alone.
#define CHIP_EXPORT_1(name, function)                                                                                  \
  CHIP_EXPORT float __chip_##name##f(float x) { return static_cast<float>(function(x)); }                              \
  CHIP_EXPORT double __chip_##name(double x) { return function(x); }
#define CHIP_EXPORT_2(name, function)                                                                                  \
  CHIP_EXPORT float __chip_##name##f(float x, float y) { return function(x, y); }                                      \
  CHIP_EXPORT double __chip_##name(double x, double y) { return function(x, y); }
