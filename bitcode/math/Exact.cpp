// Functions whose results involve no approximation: remainders, exponents and neighbours.
#include "math/Float.h"

namespace chip::math {

template <class T> CHIP_INLINE T timesPowerOfTwo(T x, int n) {
  constexpr int reach = 3 * bias<T>, limit = 2 * bias<T> - 4;
  Split<T> parts = split(absolute(x));
  int exponent = parts.exponent + (n < -reach ? -reach : n > reach ? reach : n);
  exponent = exponent < -limit ? -limit : exponent > limit ? limit : exponent;
  return isPositiveFinite(absolute(x)) ? withSign(scale(parts.fraction, exponent), x) : x;
}

template <class T> CHIP_INLINE T modulo(T x, T y) {
  T rest = absolute(x), divisor = absolute(y);
  if (!(rest < infinity<T>) || !(divisor > 0))
    return notANumber<T>;
  // Each round takes off a quotient small enough to be exact, or one too large.
  constexpr int bitsPerRound = fractionBits<T> - 2;
#pragma nounroll
  while (rest >= divisor) {
    int gap = split(rest).exponent - split(divisor).exponent;
    T step = timesPowerOfTwo(divisor, gap > bitsPerRound ? gap - bitsPerRound : 0);
    rest = mulAdd(-wholePart(rest / step), step, rest);
    rest = rest < 0 ? rest + step : rest;
  }
  return withSign(rest, x);
}

template <class T> CHIP_INLINE T nearestRemainder(T x, T y) {
  T divisor = absolute(y), rest = modulo(absolute(x), 2 * divisor);
  bool odd = rest >= divisor;
  rest = odd ? rest - divisor : rest;
  T other = divisor - rest;
  rest = rest > other || (rest == other && odd) ? -other : rest;
  return isNegative(x) ? -rest : rest;
}

template <class T> CHIP_INLINE T positiveDifference(T x, T y) { return x <= y ? 0 : x - y; }

template <class T> CHIP_INLINE T neighbour(T x, T towards) {
  if (isNan(x) || isNan(towards) || x == towards)
    return isNan(x) ? x : towards;
  if (x == 0)
    return withSign(fromBits<T>(1), towards);
  return fromBits<T>((x < towards) == (x > 0) ? bitsOf(x) + 1 : bitsOf(x) - 1);
}

template <class T> CHIP_INLINE T floatingExponent(T x) {
  T size = absolute(x);
  return isPositiveFinite(size) ? static_cast<T>(split(size).exponent) : size == 0 ? -infinity<T> : size;
}

template <class T> CHIP_INLINE int integerExponent(T x) {
  T size = absolute(x);
  return isPositiveFinite(size) ? split(size).exponent : size == infinity<T> ? INT32_MAX : INT32_MIN;
}

CHIP_EXPORT_2(fmod, modulo)
CHIP_EXPORT_2(remainder, nearestRemainder)
CHIP_EXPORT_2(fdim, positiveDifference)
CHIP_EXPORT_2(nextafter, neighbour)
CHIP_EXPORT_1(logb, floatingExponent)
CHIP_EXPORT int __chip_ilogbf(float x) { return integerExponent(x); }
CHIP_EXPORT int __chip_ilogb(double x) { return integerExponent(x); }
CHIP_EXPORT float __chip_ldexpf(float x, int n) { return timesPowerOfTwo(x, n); }
CHIP_EXPORT double __chip_ldexp(double x, int n) { return timesPowerOfTwo(x, n); }
CHIP_EXPORT float __chip_scalbnf(float x, int n) { return timesPowerOfTwo(x, n); }
CHIP_EXPORT double __chip_scalbn(double x, int n) { return timesPowerOfTwo(x, n); }

} // namespace chip::math
