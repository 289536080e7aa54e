#include "softfp/SoftDouble.h"

#include "math/Ieee.h"

using namespace chip::math;
using Double = Ieee<double>;

uint64_t __chip_soft_add(uint64_t a, uint64_t b) { return Double::add(a, b); }
uint64_t __chip_soft_mul(uint64_t a, uint64_t b) { return Double::multiply(a, b); }
uint64_t __chip_soft_div(uint64_t a, uint64_t b) { return Double::divide(a, b); }
uint64_t __chip_soft_fma(uint64_t a, uint64_t b, uint64_t c) { return Double::multiplyAdd(a, b, c); }
uint64_t __chip_soft_sqrt(uint64_t a) { return Double::root(a); }

CHIP_INLINE bool isNanPattern(uint64_t a) { return Double::size(a) > Double::inf; }
/// Orders the numbers as integers, with -0 below +0.
CHIP_INLINE uint64_t rank(uint64_t a) { return a >= Double::signBit ? ~a : a | Double::signBit; }

uint64_t __chip_soft_minnum(uint64_t a, uint64_t b) {
  return isNanPattern(b) || (!isNanPattern(a) && rank(a) < rank(b)) ? a : b;
}

uint64_t __chip_soft_maxnum(uint64_t a, uint64_t b) {
  return isNanPattern(b) || (!isNanPattern(a) && rank(a) > rank(b)) ? a : b;
}

uint32_t __chip_soft_compare(uint64_t a, uint64_t b) {
  if (isNanPattern(a) || isNanPattern(b))
    return 8;
  return a == b || Double::size(a | b) == 0 ? 1 : rank(a) > rank(b) ? 2 : 4;
}

uint64_t __chip_soft_floor(uint64_t a) { return Ieee<double, Rounding::Down>::toWhole(a); }
uint64_t __chip_soft_ceil(uint64_t a) { return Ieee<double, Rounding::Up>::toWhole(a); }
uint64_t __chip_soft_trunc(uint64_t a) { return Ieee<double, Rounding::TowardZero>::toWhole(a); }
uint64_t __chip_soft_rint(uint64_t a) { return Double::toWhole(a); }
uint64_t __chip_soft_round(uint64_t a) { return Double::toWhole(a, true); }

uint64_t __chip_soft_from_float(float a) { return Double::convert<float>(bitsOf(a)); }
uint64_t __chip_soft_from_signed(int64_t a) { return Double::fromInteger(a < 0, a < 0 ? -uint64_t(a) : a); }
uint64_t __chip_soft_from_unsigned(uint64_t a) { return Double::fromInteger(false, a); }
float __chip_soft_to_float(uint64_t a) { return fromBits<float>(Ieee<float>::convert<double>(a)); }

uint64_t __chip_soft_to_unsigned(uint64_t a) {
  if (a < Double::one || a > Double::inf)
    return 0;
  Unpacked value = Double::unpack(a);
  return value.exponent > 63 ? UINT64_MAX : value.significand >> (63 - value.exponent);
}

int64_t __chip_soft_to_signed(uint64_t a) {
  uint64_t size = __chip_soft_to_unsigned(Double::size(a));
  bool negative = a >= Double::signBit;
  return size > INT64_MAX ? (negative ? INT64_MIN : INT64_MAX) : static_cast<int64_t>(negative ? -size : size);
}
