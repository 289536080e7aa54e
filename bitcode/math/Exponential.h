#pragma once

#include "math/Pair.h"
#include "math/Polynomials.h"

namespace chip::math {

/// Beyond this, exp has overflowed or underflowed with room to spare.
template <class T> constexpr T expLimit = isFloat<T> ? 120 : 800;

template <class T> CHIP_INLINE T expNearZero(T r) { return mulAdd(mulAdd(expTail(r), r, T(1)), r, T(1)); }

/// exp(x.high + x.low) as a fraction near 1 and an exponent.
template <class T> CHIP_INLINE Split<T> splitExp(Pair<T> x) {
  T high = clamp(x.high, expLimit<T>), low = absolute(x.high) < expLimit<T> ? x.low : 0;
  Rounded<T> n = roundProduct(high, log2OfE<T>.high);
  return {expNearZero(mulAdd(n.value, -ln2<T>.high, high) + mulAdd(n.value, -ln2<T>.low, low)), n.integer};
}

/// factor * exp(x), without overflow or underflow on the way.
template <class T> CHIP_INLINE T timesExp(T factor, Pair<T> x) {
  Split<T> power = splitExp(x);
  return scale(factor * power.fraction, power.exponent);
}

/// 2^extra * exp(x)
template <class T> CHIP_INLINE T exponential(T x, int extra = 0) {
  x = clamp(x, expLimit<T>);
  Rounded<T> n = roundProduct(x, log2OfE<T>.high);
  return scale(expNearZero(mulAdd(n.value, -ln2<T>.low, mulAdd(n.value, -ln2<T>.high, x))), n.integer + extra);
}

} // namespace chip::math
