// Reciprocal square roots, cube roots and Euclidean norms.
#include "math/Pair.h"
#include "math/Polynomials.h"

namespace chip::math {

template <class T> CHIP_INLINE T inverseSqrt(T x) { return 1 / squareRoot(x); }

/// The cube root of x, or its reciprocal.
template <bool Reciprocal, class T> CHIP_INLINE T cubeRoot(T x) {
  Split<T> parts = split(absolute(x));
  int exponent = (parts.exponent + 3000) / 3 - 1000;
  T m = parts.fraction * powerOfTwo<T>(parts.exponent - 3 * exponent), r = roughInverseCbrt(m), third = T(1) / 3;
  for (int step = 0; step < (isFloat<T> ? 1 : 2); step++)
    r = mulAdd(mulAdd(-m * r, r * r, T(1)), r * third, r);
  // The last Newton step needs its residual exactly.
  T y = Reciprocal ? r : m * r * r;
  Pair<T> cube = exactProduct(y, y) * y;
  if constexpr (Reciprocal)
    y = mulAdd(mulAdd(-m, cube.high, T(1)) - m * cube.low, r * third, y) * powerOfTwo<T>(-exponent);
  else
    y = mulAdd((m - cube.high) - cube.low, r * r * third, y) * powerOfTwo<T>(exponent);
  return isPositiveFinite(absolute(x)) ? withSign(y, x) : Reciprocal ? 1 / x : x;
}

/// The Euclidean length, or its reciprocal, without overflow or underflow on the way.
template <bool Reciprocal, class T, class... Rest> CHIP_INLINE T length(T first, Rest... rest) {
  T largest = absolute(first);
  ((largest = __builtin_elementwise_max(largest, absolute(rest))), ...);
  constexpr int far = bias<T> / 3, shift = bias<T> * 3 / 4;
  int exponent = largest > powerOfTwo<T>(far) ? shift : largest < powerOfTwo<T>(-far) ? -shift : 0;
  T factor = powerOfTwo<T>(-exponent);
  Pair<T> sum = exactProduct(first * factor, first * factor);
  ((sum = sum + exactProduct(rest * factor, rest * factor)), ...);
  T result = squareRoot(sum.high);
  if constexpr (Reciprocal) {
    T inverse = 1 / result, corrected = mulAdd(rounded(Pair<T>{1} + -(sum * inverse * inverse)), inverse / 2, inverse);
    return largest == infinity<T> ? 0 : result == 0 ? inverse : corrected * factor;
  }
  return largest == infinity<T> ? largest : result * powerOfTwo<T>(exponent);
}

CHIP_EXPORT_1(rsqrt, inverseSqrt)
CHIP_EXPORT_1(cbrt, cubeRoot<false>)
CHIP_EXPORT_1(rcbrt, cubeRoot<true>)
CHIP_EXPORT_2(hypot, length<false>)
CHIP_EXPORT_2(rhypot, length<true>)

#define CHIP_EXPORT_NORMS(T, prefix, suffix, reciprocal)                                                               \
  CHIP_EXPORT T __chip_##prefix##3d##suffix(T a, T b, T c) { return length<reciprocal>(a, b, c); }                     \
  CHIP_EXPORT T __chip_##prefix##4d##suffix(T a, T b, T c, T d) { return length<reciprocal>(a, b, c, d); }
CHIP_EXPORT_NORMS(float, norm, f, false)
CHIP_EXPORT_NORMS(double, norm, , false)
CHIP_EXPORT_NORMS(float, rnorm, f, true)
CHIP_EXPORT_NORMS(double, rnorm, , true)

// Rounding the double result again is right for every float.
CHIP_EXPORT float __chip_frsqrt_rn(float x) { return static_cast<float>(inverseSqrt<double>(x)); }
CHIP_EXPORT float __chip_fast_fdividef(float x, float y) { return x / y; }

} // namespace chip::math
