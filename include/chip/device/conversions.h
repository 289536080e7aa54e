// Conversions with a named rounding, and reinterpretations. They are defined in bitcode/device.
#pragma once

#include "../qualifiers.h"

/// X(name, To, From) for each family name_rn, name_rz, name_ru and name_rd.
// clang-format off
#define __CHIP_TO_INTEGER_CONVERSIONS(X)                                                                               \
  X(__float2int, int, float) X(__float2uint, unsigned, float)                                                          \
  X(__float2ll, long long, float) X(__float2ull, unsigned long long, float)                                            \
  X(__double2int, int, double) X(__double2uint, unsigned, double)                                                      \
  X(__double2ll, long long, double) X(__double2ull, unsigned long long, double)
#define __CHIP_TO_REAL_CONVERSIONS(X)                                                                                  \
  X(__int2float, float, int) X(__uint2float, float, unsigned)                                                          \
  X(__ll2float, float, long long) X(__ull2float, float, unsigned long long) X(__double2float, float, double)           \
  X(__int2double, double, int) X(__uint2double, double, unsigned)                                                      \
  X(__ll2double, double, long long) X(__ull2double, double, unsigned long long)
// clang-format on

#define __CHIP_DECLARE(name, To, From)                                                                                 \
  __CHIP_LIBRARY To name##_rn(From), name##_rz(From), name##_ru(From), name##_rd(From);
__CHIP_TO_INTEGER_CONVERSIONS(__CHIP_DECLARE)
__CHIP_TO_REAL_CONVERSIONS(__CHIP_DECLARE)
#undef __CHIP_DECLARE

#define __CHIP_REINTERPRET(name, To, From)                                                                             \
  __CHIP_DEVICE To name(From value) { return __builtin_bit_cast(To, value); }
__CHIP_REINTERPRET(__float_as_int, int, float)
__CHIP_REINTERPRET(__float_as_uint, unsigned, float)
__CHIP_REINTERPRET(__int_as_float, float, int)
__CHIP_REINTERPRET(__uint_as_float, float, unsigned)
__CHIP_REINTERPRET(__double_as_longlong, long long, double)
__CHIP_REINTERPRET(__longlong_as_double, double, long long)
#undef __CHIP_REINTERPRET

__CHIP_DEVICE int __double2hiint(double value) { return int(__double_as_longlong(value) >> 32); }
__CHIP_DEVICE int __double2loint(double value) { return int(__double_as_longlong(value)); }
__CHIP_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double((long long)((unsigned long long)high << 32 | unsigned(low)));
}
