// Software arithmetic matches the processor's, bit for bit.
#include "Values.h"
#include "softfp/SoftDouble.h"

#include <catch2/catch_test_macros.hpp>

#include <cfenv>

namespace {

uint64_t bits(double value) { return std::bit_cast<uint64_t>(value); }
double value(uint64_t bits) { return std::bit_cast<double>(bits); }

#define SAME(software, hardware)                                                                                       \
  if (!sameValue(software, hardware))                                                                                  \
  FAIL(#software << " for " << std::hexfloat << a << ", " << b << ", " << c << " gave " << (software))

template <class T> struct Directed {
  int mode;
  T (*add)(T, T), (*multiply)(T, T), (*divide)(T, T), (*root)(T), (*multiplyAdd)(T, T, T);

  void check() const {
    std::fesetround(mode);
    forArguments<T>(100000, true, [&](T a, T b, T c) {
      SAME(add(a, b), a + b);
      SAME(multiply(a, b), a * b);
      SAME(divide(a, b), a / b);
      SAME(root(a), std::sqrt(a));
      SAME(multiplyAdd(a, b, c), std::fma(a, b, c));
    });
    REQUIRE(std::fesetround(FE_TONEAREST) == 0);
  }
};

template <class Integer> Integer saturated(double a) {
  using Limits = std::numeric_limits<Integer>;
  return std::isnan(a)                             ? 0
         : a <= static_cast<double>(Limits::min()) ? Limits::min()
         : a >= static_cast<double>(Limits::max()) ? Limits::max()
                                                   : static_cast<Integer>(a);
}

} // namespace

TEST_CASE("directed rounding") {
#define DIRECTED(mode, suffix)                                                                                         \
  Directed<float>{mode,                                                                                                \
                  __chip_fadd_##suffix,                                                                                \
                  __chip_fmul_##suffix,                                                                                \
                  __chip_fdiv_##suffix,                                                                                \
                  __chip_fsqrt_##suffix,                                                                               \
                  __chip_fmaf_##suffix}                                                                                \
      .check();                                                                                                        \
  Directed<double>{mode,                                                                                               \
                   __chip_dadd_##suffix,                                                                               \
                   __chip_dmul_##suffix,                                                                               \
                   __chip_ddiv_##suffix,                                                                               \
                   __chip_dsqrt_##suffix,                                                                              \
                   __chip_fma_##suffix}                                                                                \
      .check()
  DIRECTED(FE_DOWNWARD, rd);
  DIRECTED(FE_UPWARD, ru);
  DIRECTED(FE_TOWARDZERO, rz);
}

TEST_CASE("software doubles") {
  forArguments<double>(500000, true, [](double a, double b, double c) {
    SAME(value(__chip_soft_add(bits(a), bits(b))), a + b);
    SAME(value(__chip_soft_mul(bits(a), bits(b))), a * b);
    SAME(value(__chip_soft_div(bits(a), bits(b))), a / b);
    SAME(value(__chip_soft_fma(bits(a), bits(b), bits(c))), std::fma(a, b, c));
    SAME(value(__chip_soft_sqrt(bits(a))), std::sqrt(a));
    SAME(value(__chip_soft_floor(bits(a))), std::floor(a));
    SAME(value(__chip_soft_ceil(bits(a))), std::ceil(a));
    SAME(value(__chip_soft_trunc(bits(a))), std::trunc(a));
    SAME(value(__chip_soft_rint(bits(a))), std::rint(a));
    SAME(value(__chip_soft_round(bits(a))), std::round(a));
    // Adding zero hides the sign of a zero, which C leaves open here.
    SAME(value(__chip_soft_minnum(bits(a), bits(b))) + 0, std::isnan(a) ? b + 0 : (b < a ? b : a) + 0);
    SAME(value(__chip_soft_maxnum(bits(a), bits(b))) + 0, std::isnan(a) ? b + 0 : (b > a ? b : a) + 0);
    SAME(__chip_soft_compare(bits(a), bits(b)), a == b ? 1u : a > b ? 2u : a < b ? 4u : 8u);

    auto narrow = std::bit_cast<float>(static_cast<uint32_t>(bits(a) >> 32));
    int64_t integer = static_cast<int64_t>(bits(a)) >> bits(b) % 64;
    SAME(__chip_soft_to_float(bits(a)), static_cast<float>(a));
    SAME(value(__chip_soft_from_float(narrow)), static_cast<double>(narrow));
    SAME(value(__chip_soft_from_signed(integer)), static_cast<double>(integer));
    SAME(value(__chip_soft_from_unsigned(integer)), static_cast<double>(static_cast<uint64_t>(integer)));
    SAME(__chip_soft_to_signed(bits(a)), saturated<int64_t>(a));
    SAME(__chip_soft_to_unsigned(bits(a)), saturated<uint64_t>(a));
  });
}

TEST_CASE("functions with exact results") {
#define EXACT(T, f)                                                                                                    \
  forArguments<T>(30000, false, [](T a, T b, T c) {                                                                    \
    int n = static_cast<int>(std::bit_cast<BitsOf<T>>(b) % 5000) - 2500;                                               \
    SAME(__chip_fmod##f(a, b), std::fmod(a, b));                                                                       \
    SAME(__chip_remainder##f(a, b) + 0, std::remainder(a, b) + 0);                                                     \
    SAME(__chip_fdim##f(a, b), std::fdim(a, b));                                                                       \
    SAME(__chip_nextafter##f(a, b), std::nextafter(a, b));                                                             \
    SAME(__chip_logb##f(a), std::logb(a));                                                                             \
    SAME(__chip_ldexp##f(a, n), std::ldexp(a, n));                                                                     \
    SAME(__chip_scalbn##f(a, n / 16), std::scalbn(a, n / 16));                                                         \
    SAME(__chip_ilogb##f(a), std::isnan(a) || a == 0 ? std::numeric_limits<int>::min() : std::ilogb(a));               \
  })
  EXACT(float, f);
  EXACT(double, );
}
