// Logarithms, powers and the inverse hyperbolic functions.
#include "math/Logarithm.h"

#include "math/Exponential.h"

namespace chip::math {

template <class T> CHIP_INLINE T logBase2(T x) {
  LogParts<T> parts = logParts(x);
  T small = mulAdd(parts.tail, log2OfE<T>.high, parts.lead * log2OfE<T>.low);
  return logOrLimit(x, parts.exponent + mulAdd(parts.lead, log2OfE<T>.high, small));
}

template <class T> CHIP_INLINE T logBase10(T x) {
  constexpr Pair<T> ofE = constant<T>(0.4342944819032518, 1.098319650216765e-17);
  constexpr Pair<T> of2 = constant<T>(0.3010299956639812, -2.8037281277851704e-18);
  LogParts<T> parts = logParts(x);
  T small = mulAdd(parts.tail, ofE.high, mulAdd(parts.lead, ofE.low, parts.exponent * of2.low));
  return logOrLimit(x, mulAdd(parts.exponent, of2.high, mulAdd(parts.lead, ofE.high, small)));
}

template <class T> CHIP_INLINE T logOnePlus(T x) {
  Pair<T> sum = exactSum(T(1), x);
  LogParts<T> parts = logParts(sum.high);
  parts.tail += sum.low / sum.high;
  return sum.high == 1 ? x : logOrLimit(sum.high, naturalLog(parts));
}

template <class T> CHIP_INLINE T power(T x, T y) {
  if (y == 2)
    return x * x;
  T size = absolute(x), result = timesExp(T(1), preciseLog(size) * y);
  if (!isPositiveFinite(size) || !(absolute(y) < infinity<T>))
    result = isNan(x) || isNan(y) ? x + y : (size > 1) == (y > 0) ? infinity<T> : 0;
  bool whole = wholePart(y) == y, odd = whole && wholePart(y / 2) != y / 2;
  if (x < 0 && size < infinity<T> && !whole)
    return notANumber<T>;
  result = y == 0 || size == 1 ? 1 : result;
  return odd ? withSign(result, x) : result;
}

/// Above this, x^2 + 1 rounds to x^2.
template <class T> constexpr T huge = powerOfTwo<T>(fractionBits<T>);

template <class T> CHIP_INLINE T areaSine(T x) {
  T size = absolute(x), square = x * x;
  bool large = size > huge<T>;
  T result = logOnePlus(large ? size : size + square / (1 + squareRoot(1 + square)));
  return withSign(large ? result + ln2<T>.high : result, x);
}

template <class T> CHIP_INLINE T areaCosine(T x) {
  T t = x - 1, result = logOnePlus(x > huge<T> ? t : t + squareRoot(mulAdd(t, t, 2 * t)));
  return x < 1 ? notANumber<T> : x > huge<T> ? result + ln2<T>.high : result;
}

template <class T> CHIP_INLINE T areaTangent(T x) {
  T size = absolute(x), twice = 2 * size;
  return size > 1 ? notANumber<T> : withSign(logOnePlus(mulAdd(twice, size / (1 - size), twice)) / 2, x);
}

CHIP_EXPORT_1(log, logarithm)
CHIP_EXPORT_1(log2, logBase2)
CHIP_EXPORT_1(log10, logBase10)
CHIP_EXPORT_1(log1p, logOnePlus)
CHIP_EXPORT_2(pow, power)
CHIP_EXPORT_1(asinh, areaSine)
CHIP_EXPORT_1(acosh, areaCosine)
CHIP_EXPORT_1(atanh, areaTangent)
CHIP_EXPORT float __chip_fast_logf(float x) { return logarithm(x); }
CHIP_EXPORT float __chip_fast_log2f(float x) { return logBase2(x); }
CHIP_EXPORT float __chip_fast_log10f(float x) { return logBase10(x); }
CHIP_EXPORT float __chip_fast_powf(float x, float y) { return exponential(y * logarithm(x)); }

} // namespace chip::math
