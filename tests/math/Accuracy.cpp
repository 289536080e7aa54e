// The math functions stay within CUDA's documented error bounds, against the C library's long double ones.
#include "Values.h"

#include <catch2/catch_test_macros.hpp>

#include <functional>
#include <numbers>

namespace {

using Real = long double;
constexpr Real pi = std::numbers::pi_v<Real>, sqrt2 = std::numbers::sqrt2_v<Real>;

/// In ulps from the correctly rounded result, as CUDA counts. Values below `floor` are measured in its ulps.
template <class T> double error(T got, Real wanted, Real floor) {
  using Limits = std::numeric_limits<T>;
  auto nearest = static_cast<T>(wanted);
  if (sameValue(got, nearest))
    return 0;
  if (!std::isfinite(got) || !std::isfinite(nearest) || (got == 0 && wanted == 0))
    return Limits::infinity();
  int exponent = std::ilogb(std::max({std::fabs(Real(nearest)), Real(Limits::min()), floor}));
  return static_cast<double>(std::ldexp(std::fabs(Real(got) - nearest), Limits::digits - 1 - exponent));
}

using Reference = std::function<Real(Real, Real)>;

template <class T>
void checkBound(const char *name, double bound, const std::function<T(T, T)> &function, const Reference &reference,
                const Reference &floor) {
  double worst = 0;
  T worstX = 0, worstY = 0;
  forArguments<T>(30000, false, [&](T x, T y, T) {
    if (double found = error(function(x, y), reference(x, y), floor(x, y)); found > worst)
      worst = found, worstX = x, worstY = y;
  });
  CAPTURE(name, sizeof(T), worstX, worstY, function(worstX, worstY));
  CHECK(worst <= bound);
}

Real sinPi(Real x) {
  Real rest = remainderl(x, 2), result = sinl(pi * (fabsl(rest) > 0.5L ? copysignl(1, rest) - rest : rest));
  return result == 0 ? copysignl(0, x) : result;
}

Real erfcx(Real x) {
  if (x > 100) {
    Real u = 1 / (2 * x * x);
    return (1 - u * (1 - 3 * u * (1 - 5 * u * (1 - 7 * u)))) / (x * sqrtl(pi));
  }
  return x < -100 ? HUGE_VALL : expl(x * x) * (1 + fmal(x, x, -x * x)) * erfcl(x);
}

/// Refines `y` until `function(y)`, whose slope is `sign` times erf's, is `wanted`.
Real solve(Real (*function)(Real), Real sign, Real wanted, Real y) {
  for (int step = 0; step < 3 && std::isfinite(y) && y != 0; step++)
    y += sign * (wanted - function(y)) * expl(y * y) * sqrtl(pi) / 2;
  return y;
}

Real erfcInverse(Real q) {
  if (!(q > 0 && q < 2))
    return q == 0 ? HUGE_VALL : q == 2 ? -HUGE_VALL : NAN;
  Real start = __chip_erfcinv(static_cast<double>(q));
  return q > 1.5L ? -erfcInverse(2 - q) : q > 0.5L ? solve(erfl, 1, 1 - q, start) : solve(erfcl, -1, q, start);
}

Real erfInverse(Real x) {
  return fabsl(x) < 0.5L ? solve(erfl, 1, x, x ? __chip_erfinv(static_cast<double>(x)) : x)
                         : copysignl(erfcInverse(1 - fabsl(x)), x);
}

Real modifiedBessel(int n, Real x) {
  Real term = n ? x / 2 : 1, sum = term;
  for (int k = 1; k < 2000 && fabsl(term) > 1e-25L * fabsl(sum); k++)
    sum += term *= x * x / (4.0L * k * (k + n));
  return std::isnan(x) ? x : sum;
}

} // namespace

#define BOUND_NEAR(name, arguments, floatBound, doubleBound, reference, floor)                                         \
  {                                                                                                                    \
    Reference wanted = []([[maybe_unused]] Real x, [[maybe_unused]] Real y) -> Real { return reference; };             \
    Reference smallest = []([[maybe_unused]] Real x, Real) -> Real { return floor; };                                  \
    checkBound<float>(                                                                                                 \
        #name, floatBound, [](float x, [[maybe_unused]] float y) { return __chip_##name##f arguments; }, wanted,       \
        smallest);                                                                                                     \
    checkBound<double>(                                                                                                \
        #name, doubleBound, [](double x, [[maybe_unused]] double y) { return __chip_##name arguments; }, wanted,       \
        smallest);                                                                                                     \
  }
#define BOUND(name, arguments, floatBound, doubleBound, reference)                                                     \
  BOUND_NEAR(name, arguments, floatBound, doubleBound, reference, 0)
#define STANDARD(name, floatBound, doubleBound) BOUND(name, (x), floatBound, doubleBound, name##l(x))

TEST_CASE("exponentials and logarithms") {
  STANDARD(exp, 2, 1);
  STANDARD(exp2, 2, 1);
  STANDARD(exp10, 2, 1);
  STANDARD(expm1, 1, 1);
  STANDARD(log, 1, 1);
  STANDARD(log2, 1, 1);
  STANDARD(log10, 2, 1);
  STANDARD(log1p, 1, 1);
  STANDARD(sinh, 3, 2);
  STANDARD(cosh, 2, 1);
  STANDARD(tanh, 2, 1);
  STANDARD(asinh, 3, 3);
  STANDARD(acosh, 4, 3);
  STANDARD(atanh, 3, 2);
  BOUND(pow, (x, y), 4, 2, std::isinf(x) ? pow(static_cast<double>(x), static_cast<double>(y)) : powl(x, y));
}

TEST_CASE("trigonometry") {
  STANDARD(sin, 2, 2);
  STANDARD(cos, 2, 2);
  STANDARD(tan, 4, 2);
  STANDARD(asin, 2, 2);
  STANDARD(acos, 2, 2);
  STANDARD(atan, 2, 2);
  BOUND(atan2, (x, y), 3, 2, atan2l(x, y));
  BOUND(sinpi, (x), 1, 2, sinPi(x));
  BOUND(cospi, (x), 1, 2, sinl((0.5L - fabsl(remainderl(x, 2))) * pi));
}

TEST_CASE("roots") {
  STANDARD(cbrt, 1, 1);
  BOUND(rcbrt, (x), 1, 1, 1 / cbrtl(x));
  BOUND(rsqrt, (x), 2, 1, 1 / sqrtl(x));
  BOUND(hypot, (x, y), 3, 2, hypotl(x, y));
  BOUND(rhypot, (x, y), 2, 1, 1 / hypotl(x, y));
  BOUND(norm3d, (x, y, x), 3, 2, hypotl(hypotl(x, y), x));
  BOUND(rnorm3d, (x, y, x), 2, 1, 1 / hypotl(hypotl(x, y), x));
  BOUND(norm4d, (x, y, x, y), 3, 2, sqrt2 * hypotl(x, y));
  BOUND(rnorm4d, (x, y, x, y), 2, 1, 1 / (sqrt2 * hypotl(x, y)));
}

TEST_CASE("error functions") {
  STANDARD(erf, 2, 2);
  STANDARD(erfc, 4, 5);
  BOUND(erfcx, (x), 4, 4, erfcx(x));
  BOUND(normcdf, (x), 5, 5, erfcl(-x / sqrt2) / 2);
  BOUND(erfinv, (x), 2, 5, erfInverse(x));
  BOUND(erfcinv, (x), 4, 6, erfcInverse(x));
  BOUND(normcdfinv, (x), 5, 8, -sqrt2 * erfcInverse(2 * x) + 0);
}

// Near their zeros, CUDA bounds the absolute error of these, or none.
TEST_CASE("gamma and Bessel functions") {
  STANDARD(tgamma, 5, 10);
  BOUND_NEAR(lgamma, (x), 6, 4, lgammal(x), x < -2 && x > -23 ? 16 : 0);
  BOUND_NEAR(j0, (x), 9, 7, j0l(x), fabsl(x) > 8);
  BOUND_NEAR(j1, (x), 9, 7, std::isinf(x) ? 1 / x : j1l(x), fabsl(x) > 8);
  BOUND_NEAR(y0, (x), 9, 7, y0l(x), fabsl(x) > 8);
  BOUND_NEAR(y1, (x), 9, 7, y1l(x), fabsl(x) > 8);
  BOUND_NEAR(jn, (40, x), 9, 100, fabsl(x) < 1e-3L ? powl(x / 2, 40) / tgammal(41) : jnl(40, x), 1);
  BOUND_NEAR(yn, (5, x), 9, 100, ynl(5, x), 1);
  BOUND(cyl_bessel_i0, (x), 6, 6, modifiedBessel(0, x));
  BOUND(cyl_bessel_i1, (x), 6, 6, modifiedBessel(1, x));
}
