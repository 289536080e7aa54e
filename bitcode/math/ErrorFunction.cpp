// erf, its relatives and their inverses.
#include "math/Exponential.h"
#include "math/Logarithm.h"

namespace chip::math {

template <class T> constexpr T halfSqrtPi = T(0.886226925452758);

template <class T> CHIP_INLINE T errorFunction(T x) {
  T size = absolute(x), t = atMost(size - 1, T(isFloat<T> ? 3 : 5));
  return withSign(size < 1 ? mulAdd(size, erfTail(x * x), size) : 1 - exponential(logErfc(t)), x);
}

/// exp(x^2) erfc(x) for x >= 0.
template <class T> CHIP_INLINE T positiveErfcx(T x) {
  T limited = atMost(x, T(1e30));
  Pair<T> q = exactSum(limited, T(-4)) / exactSum(limited, T(4));
  T result = rounded(orderedSum(T(1), scaledErfcx(rounded(q))) / exactSum(T(1), 2 * limited));
  return x > limited ? T(0.5641895835477563) / x : result;
}

template <class T> CHIP_INLINE T scaledComplement(T x) {
  T positive = positiveErfcx(absolute(x));
  return x < 0 ? timesExp(T(2), exactProduct(x, x)) - positive : positive;
}

template <class T> CHIP_INLINE T complement(T x) {
  T tail = timesExp(positiveErfcx(absolute(x)), exactProduct(-x, x));
  return x < 0 ? 2 - tail : tail;
}

template <class T> CHIP_INLINE T normalDistribution(T x) {
  T tail = timesExp(positiveErfcx(absolute(x) * sqrtHalf<T>.high) / 2, exactProduct(x / -2, x));
  return x > 0 ? 1 - tail : tail;
}

/// The y with erf(y) = x, given also q = 1 - |x|, of which either may be the more precise.
template <class T> CHIP_INLINE T invert(T x, T q) {
  T w = -logarithm(q * (2 - q)), y = withSign(mulAdd(x, erfinvTail(w - 3), x), x);
  if (__builtin_expect(w > 6, 0)) {
    // Newton's method on log(erfc(y)) - log(q), from the asymptotic form.
    T depth = -logarithm(q);
    y = squareRoot(depth - logarithm(pi<T>.high * depth) / 2);
#pragma nounroll
    for (int step = 0; step < (isFloat<T> ? 2 : 3); step++) {
      T scaled = positiveErfcx(y);
      y = mulAdd(mulAdd(-y, y, depth) + logarithm(scaled), scaled * halfSqrtPi<T>, y);
    }
    y = withSign(q == 0 ? infinity<T> : y, x);
  }
  return y;
}

template <class T> CHIP_INLINE T inverse(T x) { return invert(x, 1 - absolute(x)); }
template <class T> CHIP_INLINE T inverseComplement(T q) { return invert(1 - q, q > 1 ? 2 - q : q); }
template <class T> CHIP_INLINE T normalQuantile(T p) { return -2 * sqrtHalf<T>.high * inverseComplement(2 * p) + 0; }

CHIP_EXPORT_1(erf, errorFunction)
CHIP_EXPORT_1(erfc, complement)
CHIP_EXPORT_1(erfcx, scaledComplement)
CHIP_EXPORT_1(normcdf, normalDistribution)
CHIP_EXPORT_1(erfinv, inverse)
CHIP_EXPORT_1(erfcinv, inverseComplement)
CHIP_EXPORT_1(normcdfinv, normalQuantile)

} // namespace chip::math
