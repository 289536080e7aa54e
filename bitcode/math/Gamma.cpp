// The gamma function and its logarithm. The float forms round the double ones.
#include "math/Exponential.h"
#include "math/Logarithm.h"
#include "math/Trigonometry.h"

namespace chip::math {

constexpr double stirlingFrom = 10;

/// log(gamma(x)) for a finite x from `stirlingFrom` on.
static Pair<double> stirling(double x) {
  constexpr Pair<double> halfLogTwoPi{0.9189385332046728, -3.8782941580672414e-17};
  return (preciseLog(x) + Pair<double>{-1}) * (x - 0.5) + halfLogTwoPi + exactSum(-0.5, stirlingTail(1 / (x * x)) / x);
}

/// gamma(x) = gamma(2 + t) * factor, or divided by the factor where x is below 1.5.
struct Shifted {
  double t;
  Pair<double> factor;
};

static Shifted shiftToTwo(double x) {
  int whole = roundProduct(x, 1.0).integer;
  Shifted shifted{x - whole, {1}};
#pragma nounroll
  for (int k = whole < 2 ? whole : 2; k < (whole < 2 ? 2 : whole); k++)
    shifted.factor = shifted.factor * exactSum(shifted.t, static_cast<double>(k));
  return shifted;
}

static bool isPole(double x) { return x <= 0 && wholePart(x) == x; }

static double gammaFunction(double x) {
  if (isNan(x) || isPole(x))
    return x == 0 ? 1 / x : notANumber<double>;
  if (absolute(x) < 0x1p-60)
    return 1 / x;
  if (absolute(x) < stirlingFrom) {
    Shifted shifted = shiftToTwo(x);
    double near = exponential(shifted.t * lgammaNear2(shifted.t)), factor = rounded(shifted.factor);
    return x < 1.5 ? near / factor : near * factor;
  }
  Pair<double> logGamma = stirling(atMost(absolute(x), 200.0));
  return x > 0 ? timesExp(1.0, logGamma) : timesExp(-pi<double>.high / (x * sineOfHalfTurns(x)), -logGamma);
}

static double positiveLogGamma(double x) {
  if (x >= stirlingFrom)
    return x < 1e300 ? rounded(stirling(x)) : x * (logarithm(x) - 1);
  if (x >= 0.75 && x < 1.5)
    return (x - 1) * lgammaNear1(x - 1) + 0;
  Shifted shifted = shiftToTwo(x);
  Pair<double> logFactor = preciseLog(shifted.factor.high);
  logFactor.low += shifted.factor.low / shifted.factor.high;
  return rounded(exactProduct(shifted.t, lgammaNear2(shifted.t)) + (x < 1.5 ? -logFactor : logFactor));
}

static double logGamma(double x) {
  if (isNan(x) || isPole(x))
    return isNan(x) ? x : infinity<double>;
  if (absolute(x) < 0x1p-60)
    return -logarithm(absolute(x));
  double positive = positiveLogGamma(absolute(x));
  return x > 0 ? positive : logarithm(pi<double>.high / absolute(x * sineOfHalfTurns(x))) - positive;
}

CHIP_EXPORT_1(tgamma, gammaFunction)
CHIP_EXPORT_1(lgamma, logGamma)

} // namespace chip::math
