#pragma once

#include "math/Pair.h"
#include "math/Polynomials.h"

namespace chip::math {

/// log(x) = exponent * ln 2 + lead + tail
template <class T> struct LogParts {
  T exponent, lead, tail;
};

template <class T> CHIP_INLINE LogParts<T> logParts(T x) {
  Split<T> parts = split(x, sqrtHalf<T>.high);
  T f = parts.fraction - 1, exponent = static_cast<T>(parts.exponent);
  if constexpr (isFloat<T>) {
    return {exponent, f, f * (f * logTail(f))};
  } else {
    // log(1 + f) = 2 atanh(s) needs a third of the terms.
    T s = f / (2 + f), z = s * s, halfSquare = f * f / 2;
    return {exponent, f, mulAdd(s, mulAdd(2 * z, mulAdd(z, atanhTail(z), T(1) / 3), halfSquare), -halfSquare)};
  }
}

template <class T> CHIP_INLINE T naturalLog(LogParts<T> parts) {
  return mulAdd(parts.exponent, ln2<T>.high, parts.lead + mulAdd(parts.exponent, ln2<T>.low, parts.tail));
}

/// `value`, or what every logarithm gives for an x that is not positive and finite.
template <class T> CHIP_INLINE T logOrLimit(T x, T value) {
  return isPositiveFinite(x) ? value : x == 0 ? -infinity<T> : x > 0 ? x : notANumber<T>;
}

template <class T> CHIP_INLINE T logarithm(T x) { return logOrLimit(x, naturalLog(logParts(x))); }

/// The logarithm of a positive finite x, with ten bits to spare.
template <class T> CHIP_INLINE Pair<T> preciseLog(T x) {
  Split<T> parts = split(x, sqrtHalf<T>.high);
  T f = parts.fraction - 1;
  Pair<T> s = Pair<T>{f} / orderedSum(T(2), f), square = s * s;
  constexpr Pair<T> third = constant<T>(1.0 / 3, 0x1p-54 / 3);
  Pair<T> factor = orderedSum(third.high, mulAdd(square.high, atanhTail(square.high), third.low));
  Pair<T> half = s + s * square * factor;
  return ln2<T> * static_cast<T>(parts.exponent) + Pair<T>{2 * half.high, 2 * half.low};
}

} // namespace chip::math
