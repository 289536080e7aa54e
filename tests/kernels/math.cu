// PROFILES: pocl intel level0 limited
// The math functions as kernels call them, against the host's long double ones. tests/math has the finer bounds.
#include "check.h"

#include <cmath>
#include <limits>
#include <random>

// Each entry is the bound in ulps, then an expression of x and y that host and device can both evaluate.
// clang-format off
#define EXPRESSIONS(X)                                                                                                 \
  X(0, x + y) X(0, x / y) X(0, std::sqrt(x)) X(0, std::fma(x, y, x)) X(0, std::floor(x)) X(0, std::ceil(x))            \
  X(0, std::trunc(x)) X(0, std::round(x)) X(0, std::rint(x)) X(0, std::fabs(x)) X(0, std::copysign(x, y))              \
  X(0, std::fmin(x, y)) X(0, std::fmax(x, y)) X(0, std::fmod(x, y)) X(0, std::remainder(x, y)) X(0, std::logb(x))      \
  X(0, std::ldexp(x, -140)) X(0, std::isnan(x) + 2 * std::isinf(x) + 4 * std::isfinite(x)) X(2, std::exp(x))           \
  X(2, std::exp2(x)) X(1, std::expm1(x)) X(1, std::log(x)) X(1, std::log2(x)) X(2, std::log10(x)) X(1, std::log1p(x))  \
  X(4, std::pow(x, y)) X(1, std::cbrt(x)) X(3, std::hypot(x, y)) X(2, std::sin(x)) X(2, std::cos(x))                   \
  X(4, std::tan(x)) X(2, std::asin(x)) X(2, std::acos(x)) X(2, std::atan(x)) X(3, std::atan2(x, y))                    \
  X(3, std::sinh(x)) X(2, std::tanh(x)) X(3, std::asinh(x)) X(2, std::erf(x)) X(5, std::erfc(x))
// clang-format on

#define ONE(...) +1
constexpr int expressions = 0 EXPRESSIONS(ONE);

template <class T> __global__ void evaluate(const T *xs, const T *ys, T *results, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, row = 0;
  if (i >= count)
    return;
  T x = xs[i], y = ys[i];
#define STORE(bound, ...) results[row++ * count + i] = __VA_ARGS__;
  EXPRESSIONS(STORE)
}

template <class T> bool near(T got, long double exact, int ulps) {
  using Limits = std::numeric_limits<T>;
  auto wanted = static_cast<T>(exact);
  if (std::isnan(wanted) || std::isinf(wanted))
    return std::isnan(wanted) ? std::isnan(got) : got == wanted;
  int exponent = std::ilogb(std::fmax(std::fabs(wanted), Limits::min()));
  return std::fabs(got - wanted) <= std::ldexp(static_cast<T>(ulps), exponent + 1 - Limits::digits);
}

template <class T> void checkType() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> xs, ys;
  const T edges[] = {0, 1, -1, 2.5, -3, 0x1p100, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()};
  for (T x : edges)
    for (T y : edges)
      xs.push_back(x), ys.push_back(y);
  // Short significands keep sums and products exact in long double, which rules out a second rounding.
  std::mt19937 random(1);
  auto draw = [&] {
    int exponent = static_cast<int>(random() % 12) - 25;
    return std::ldexp(static_cast<T>(random() % (1 << 20)) - (1 << 19), exponent);
  };
  while (xs.size() < 500)
    xs.push_back(draw()), ys.push_back(draw());

  int count = static_cast<int>(xs.size());
  DeviceArray<T> first(xs), second(ys), output(expressions * xs.size());
  evaluate<T><<<(count + 63) / 64, 64>>>(first, second, output, count);
  std::vector<T> results = output.read();
  int wrong = 0;
  for (int i = 0; i < count; i++) {
    long double x = xs[i], y = ys[i];
    const T *got = &results[i];
#define COMPARE(bound, ...)                                                                                            \
  if (!near(*got, __VA_ARGS__, bound) && wrong++ < 20)                                                                 \
    std::printf("%zu bytes: %s is %a at x = %La, y = %La\n", sizeof(T), #__VA_ARGS__, double{*got}, x, y);             \
  got += count;
    EXPRESSIONS(COMPARE)
  }
  CHECK(wrong == 0);
}

int main() {
  checkType<float>();
  checkType<double>();
}
