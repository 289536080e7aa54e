// Conversions with a named rounding. A cast from a real to an integer saturates in device code.
#include "chip/device/conversions.h"
#include "Primitives.h"
#include "chip/device/bits.h"

/// NaN gives 0 between 32-bit types, and otherwise the top bit alone.
template <class To, class From> CHIP_INLINE To toInteger(From whole) {
  return sizeof(To) + sizeof(From) > 8 && __builtin_isnan(whole) ? To(To(1) << (8 * sizeof(To) - 1)) : To(whole);
}

#define TO_INTEGER(mode, name, To, From)                                                                               \
  CHIP_EXPORT To name##_##mode(From value) { return toInteger<To>(__chip::to_integral(value, __chip::round_##mode)); }
#define TO_REAL(mode, name, To, From)                                                                                  \
  CHIP_EXPORT To name##_##mode(From value) { return __chip::to_##To(value, __chip::round_##mode); }
#define ALL_TO_INTEGER(...) __CHIP_ROUNDINGS(TO_INTEGER, __VA_ARGS__)
#define ALL_TO_REAL(...) __CHIP_ROUNDINGS(TO_REAL, __VA_ARGS__)

__CHIP_TO_INTEGER_CONVERSIONS(ALL_TO_INTEGER)
__CHIP_TO_REAL_CONVERSIONS(ALL_TO_REAL)
