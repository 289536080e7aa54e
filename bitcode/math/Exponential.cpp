// exp and the hyperbolic functions.
#include "math/Exponential.h"

namespace chip::math {

template <class T> CHIP_INLINE T powerOf2(T x) {
  x = clamp(x, T(isFloat<T> ? 160 : 1100));
  Rounded<T> n = roundProduct(x, T(1));
  T rest = x - n.value;
  return scale(expNearZero(mulAdd(rest, ln2<T>.high, rest * ln2<T>.low)), n.integer);
}

template <class T> CHIP_INLINE T powerOf10(T x) { return timesExp(T(1), ln10<T> * x); }

template <class T> CHIP_INLINE T expMinusOne(T x) {
  T limited = atLeast(atMost(x, T(isFloat<T> ? 89 : 710)), T(-40));
  Rounded<T> n = roundProduct(limited, log2OfE<T>.high);
  Pair<T> r = orderedSum(mulAdd(n.value, -ln2<T>.high, limited), n.value * -ln2<T>.low);
  T tail = mulAdd(r.high * r.high, expm1Tail(r.high), mulAdd(r.low, r.high, r.low));
  // 2^n * ((1 - 2^-n) + r + tail), where the sum carries its rounding errors along.
  Pair<T> base = exactSum(T(1), -powerOfTwo<T>(n.integer < 100 ? -n.integer : -100)), sum = exactSum(base.high, r.high);
  return x == 0 ? x : scale(sum.high + (sum.low + base.low + tail), n.integer);
}

template <class T> CHIP_INLINE T hyperbolicSine(T x) {
  T size = absolute(x), half = exponential(size, -1), square = x * x;
  return withSign(size < 1 ? mulAdd(square * size, sinhTail(square), size) : half - T(0.25) / half, x);
}

template <class T> CHIP_INLINE T hyperbolicCosine(T x) {
  T half = exponential(absolute(x), -1);
  return half + T(0.25) / half;
}

template <class T> CHIP_INLINE T hyperbolicTangent(T x) {
  T size = absolute(x), square = x * x, large = 1 - 2 / (exponential(2 * size) + 1);
  return withSign(size < T(0.8) ? mulAdd(size, square * tanhTail(square), size) : large, x);
}

CHIP_EXPORT_1(exp, exponential)
CHIP_EXPORT_1(exp2, powerOf2)
CHIP_EXPORT_1(exp10, powerOf10)
CHIP_EXPORT_1(expm1, expMinusOne)
CHIP_EXPORT_1(sinh, hyperbolicSine)
CHIP_EXPORT_1(cosh, hyperbolicCosine)
CHIP_EXPORT_1(tanh, hyperbolicTangent)
CHIP_EXPORT float __chip_fast_expf(float x) { return exponential(x); }
CHIP_EXPORT float __chip_fast_exp10f(float x) { return exponential(x * ln10<float>.high); }

} // namespace chip::math
