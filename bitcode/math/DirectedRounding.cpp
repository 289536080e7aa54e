// __fadd_ru and its like. OpenCL devices have no rounding modes for arithmetic.
#include "math/Ieee.h"

namespace chip::math {

#define CHIP_EXPORT_MODE(T, letter, fmaName, suffix, mode)                                                             \
  CHIP_EXPORT T __chip_##letter##add_##suffix(T a, T b) {                                                              \
    return fromBits<T>(Ieee<T, mode>::add(bitsOf(a), bitsOf(b)));                                                      \
  }                                                                                                                    \
  CHIP_EXPORT T __chip_##letter##mul_##suffix(T a, T b) {                                                              \
    return fromBits<T>(Ieee<T, mode>::multiply(bitsOf(a), bitsOf(b)));                                                 \
  }                                                                                                                    \
  CHIP_EXPORT T __chip_##letter##div_##suffix(T a, T b) {                                                              \
    return fromBits<T>(Ieee<T, mode>::divide(bitsOf(a), bitsOf(b)));                                                   \
  }                                                                                                                    \
  CHIP_EXPORT T __chip_##letter##sqrt_##suffix(T a) { return fromBits<T>(Ieee<T, mode>::root(bitsOf(a))); }            \
  CHIP_EXPORT T __chip_##fmaName##_##suffix(T a, T b, T c) {                                                           \
    return fromBits<T>(Ieee<T, mode>::multiplyAdd(bitsOf(a), bitsOf(b), bitsOf(c)));                                   \
  }

#define CHIP_EXPORT_MODES(T, letter, fmaName)                                                                          \
  CHIP_EXPORT_MODE(T, letter, fmaName, rd, Rounding::Down)                                                             \
  CHIP_EXPORT_MODE(T, letter, fmaName, ru, Rounding::Up)                                                               \
  CHIP_EXPORT_MODE(T, letter, fmaName, rz, Rounding::TowardZero)

CHIP_EXPORT_MODES(float, f, fmaf)
CHIP_EXPORT_MODES(double, d, fma)

} // namespace chip::math
