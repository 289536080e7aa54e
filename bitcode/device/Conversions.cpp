// Conversions with a named rounding. A cast from a real to an integer saturates in device code.
#include "chip/device/conversions.h"
#include "Primitives.h"
#include "chip/device/bits.h"

#define TO_INTEGER(mode, name, To, From)                                                                               \
  CHIP_EXPORT To name##_##mode(From value) { return (To)__chip::to_integral(value, __chip::round_##mode); }
#define TO_REAL(mode, name, To, From)                                                                                  \
  CHIP_EXPORT To name##_##mode(From value) { return __chip::to_##To(value, __chip::round_##mode); }
#define ALL_TO_INTEGER(...) __CHIP_ROUNDINGS(TO_INTEGER, __VA_ARGS__)
#define ALL_TO_REAL(...) __CHIP_ROUNDINGS(TO_REAL, __VA_ARGS__)

__CHIP_TO_INTEGER_CONVERSIONS(ALL_TO_INTEGER)
__CHIP_TO_REAL_CONVERSIONS(ALL_TO_REAL)
