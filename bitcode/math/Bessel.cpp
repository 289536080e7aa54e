// Bessel functions: power series in double-double below a limit, and Hankel's expansion above it.
// The float forms round the double ones.
#include "math/Exponential.h"
#include "math/Logarithm.h"
#include "math/Trigonometry.h"

namespace chip::math {

using Precise = Pair<double>;
constexpr double seriesLimit = 25;

struct Series {
  /// J_n or I_n.
  Precise sum;
  /// The same terms, each times H_k + H_(k+n), the harmonic numbers. For n of 0 or 1.
  Precise harmonicSum;
};

/// The sum over k of sign^k (x/2)^(2k+n) / (k! (k+n)!).
static Series powerSeries(int n, double x, double sign) {
  Precise term{1}, ratio = exactProduct(sign * x / 2, x / 2), harmonic{static_cast<double>(n)};
#pragma nounroll
  for (int k = 1; k <= n && term.high != 0; k++)
    term = term * (x / 2) / Precise{static_cast<double>(k)};
  Series series{term, term * harmonic};
#pragma nounroll
  for (int step = 1; step < 64 && absolute(term.high) > 0x1p-90 * absolute(series.sum.high); step++) {
    double k = step;
    Precise divisor{k * (k + n)};
    term = term * ratio / divisor;
    harmonic = harmonic + Precise{2 * k + n} / divisor;
    series = {series.sum + term, series.harmonicSum + term * harmonic};
  }
  return series;
}

/// The even and the odd terms of Hankel's expansion; `sign` is -1 where they alternate.
struct Expansion {
  double even, odd;
};

static Expansion hankel(int n, double x, double sign) {
  Expansion sums{0, 0};
#pragma nounroll
  for (int k = 22; k > 0; k -= 2) {
    auto ratio = [&](int index) { return (4 * n * n - (2 * index - 1) * (2 * index - 1)) / (8 * index * x); };
    double step = sign * ratio(k) * ratio(k - 1);
    sums = {step * (1 + sums.even), ratio(k - 1) * (1 + sign * ratio(k) * sums.odd)};
  }
  return {1 + sums.even, sums.odd};
}

/// J_n, or Y_n if `second`, for n of 0 or 1 and x > 0.
static double lowOrder(int n, double x, bool second) {
  if (x >= seriesLimit) {
    if (x == infinity<double>)
      return 0;
    Angle<double> angle = reduce(x);
    int quarters = angle.quarters - n - second;
    double sine = sineNear(quarters, angle.rest.high), cosine = sineNear(quarters + 1, angle.rest.high);
    Expansion sums = hankel(n, x, -1);
    return (sums.even * (cosine + sine) + sums.odd * (cosine - sine)) * 0.5641895835477563 / squareRoot(x);
  }
  Series series = powerSeries(n, x, -1);
  if (!second)
    return rounded(series.sum);
  if (n == 1 && x < 0x1p-60)
    return -twoOverPi<double>.high / x;
  constexpr Precise euler{0.5772156649015329, -4.942915152430645e-18};
  Precise sum = (preciseLog(x) + -ln2<double> + euler) * series.sum + series.harmonicSum * -0.5;
  return rounded((n == 1 ? sum + Precise{-1} / Precise{x} : sum) * twoOverPi<double>);
}

/// Runs the recurrence upwards, which is stable for Y_n, and for J_n up to n = x.
static double upwards(int n, double x, bool second) {
  double previous = 0, current = 0;
#pragma nounroll
  for (int k = 0; k <= n && absolute(current) < infinity<double>; k++) {
    double next = k < 2 ? lowOrder(k, x, second) : 2.0 * (k - 1) / x * current - previous;
    previous = current, current = next;
  }
  return current;
}

static double firstKind(int n, double x) {
  double size = absolute(x), result;
  if (n < 0 || isNan(x))
    return notANumber<double>;
  if (size < seriesLimit) {
    result = rounded(powerSeries(n, size, -1).sum);
  } else {
    int stable = n < size ? n : static_cast<int>(size);
    result = upwards(stable, size, false);
    // Beyond that, the ratios J_k / J_(k-1) come from the recurrence run downwards.
    double ratio = 0;
#pragma nounroll
    for (int64_t k = n > stable ? n + 30 + static_cast<int64_t>(4 * squareRoot(size)) : 0; k > stable; k--) {
      ratio = 1 / (2.0 * static_cast<double>(k) / size - ratio);
      result *= k <= n ? ratio : 1;
    }
  }
  return n % 2 && isNegative(x) ? -result : result;
}

static double secondKind(int n, double x) {
  return n < 0 || !(x >= 0) ? notANumber<double> : x == 0 ? -infinity<double> : upwards(n, x, true);
}

static double modified(int n, double x) {
  double size = atMost(absolute(x), 750.0), result;
  if (size < seriesLimit) {
    result = rounded(powerSeries(n, size, 1).sum);
  } else {
    Expansion sums = hankel(n, size, 1);
    result = timesExp((sums.even - sums.odd) / squareRoot(2 * pi<double>.high * size), Precise{size});
  }
  return n == 1 ? withSign(result, x) : result;
}

CHIP_INLINE double firstKind0(double x) { return firstKind(0, x); }
CHIP_INLINE double firstKind1(double x) { return firstKind(1, x); }
CHIP_INLINE double secondKind0(double x) { return secondKind(0, x); }
CHIP_INLINE double secondKind1(double x) { return secondKind(1, x); }
CHIP_INLINE double modified0(double x) { return modified(0, x); }
CHIP_INLINE double modified1(double x) { return modified(1, x); }

CHIP_EXPORT_1(j0, firstKind0)
CHIP_EXPORT_1(j1, firstKind1)
CHIP_EXPORT_1(y0, secondKind0)
CHIP_EXPORT_1(y1, secondKind1)
CHIP_EXPORT_1(cyl_bessel_i0, modified0)
CHIP_EXPORT_1(cyl_bessel_i1, modified1)
CHIP_EXPORT float __chip_jnf(int n, float x) { return static_cast<float>(firstKind(n, x)); }
CHIP_EXPORT double __chip_jn(int n, double x) { return firstKind(n, x); }
CHIP_EXPORT float __chip_ynf(int n, float x) { return static_cast<float>(secondKind(n, x)); }
CHIP_EXPORT double __chip_yn(int n, double x) { return secondKind(n, x); }

} // namespace chip::math
