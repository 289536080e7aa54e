// min, max and abs, with CUDA's overloads for mixed signs and precisions.
#pragma once

#include "../qualifiers.h"

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#define __CHIP_INTEGER_ORDER(prefix, R, A, B)                                                                          \
  __CHIP_YIELDING __CHIP_HOST_DEVICE constexpr R prefix##min(A a, B b) { return (R)b < (R)a ? (R)b : (R)a; }           \
  __CHIP_YIELDING __CHIP_HOST_DEVICE constexpr R prefix##max(A a, B b) { return (R)a < (R)b ? (R)b : (R)a; }
#define __CHIP_INTEGER_ORDERS(T)                                                                                       \
  __CHIP_INTEGER_ORDER(, T, T, T)                                                                                      \
  __CHIP_INTEGER_ORDER(, unsigned T, unsigned T, unsigned T)                                                           \
  __CHIP_INTEGER_ORDER(, unsigned T, T, unsigned T)                                                                    \
  __CHIP_INTEGER_ORDER(, unsigned T, unsigned T, T)
#define __CHIP_REAL_ORDER(R, A, B, f)                                                                                  \
  __CHIP_YIELDING __CHIP_HOST_DEVICE R min(A a, B b) { return __builtin_fmin##f(a, b); }                               \
  __CHIP_YIELDING __CHIP_HOST_DEVICE R max(A a, B b) { return __builtin_fmax##f(a, b); }
__CHIP_INTEGER_ORDERS(int)
__CHIP_INTEGER_ORDERS(long)
__CHIP_INTEGER_ORDERS(long long)
__CHIP_INTEGER_ORDER(u, unsigned, unsigned, unsigned)
__CHIP_INTEGER_ORDER(ll, long long, long long, long long)
__CHIP_INTEGER_ORDER(ull, unsigned long long, unsigned long long, unsigned long long)
__CHIP_REAL_ORDER(float, float, float, f)
__CHIP_REAL_ORDER(double, double, double, )
__CHIP_REAL_ORDER(double, float, double, )
__CHIP_REAL_ORDER(double, double, float, )
#ifdef __HIPCC__
// HIP takes a 64-bit number beside an int, and compares them as signed.
#define __CHIP_WITH_INT(T) __CHIP_INTEGER_ORDER(, long, T, int) __CHIP_INTEGER_ORDER(, long, int, T)
__CHIP_WITH_INT(long)
__CHIP_WITH_INT(unsigned long)
__CHIP_WITH_INT(long long)
__CHIP_WITH_INT(unsigned long long)
#undef __CHIP_WITH_INT
#endif
#undef __CHIP_REAL_ORDER
#undef __CHIP_INTEGER_ORDERS
#undef __CHIP_INTEGER_ORDER

#pragma pop_macro("max")
#pragma pop_macro("min")

// The most negative number maps to itself, as on a GPU.
#define __CHIP_ABS(name, T)                                                                                            \
  __CHIP_YIELDING __CHIP_DEVICE T name(T value) { return value < 0 ? (T)(0 - (unsigned T)value) : value; }
__CHIP_ABS(abs, int)
__CHIP_ABS(abs, long)
__CHIP_ABS(abs, long long)
__CHIP_ABS(labs, long)
__CHIP_ABS(llabs, long long)
#undef __CHIP_ABS
__CHIP_YIELDING __CHIP_DEVICE float abs(float value) { return __builtin_fabsf(value); }
__CHIP_YIELDING __CHIP_DEVICE double abs(double value) { return __builtin_fabs(value); }

namespace std {
using ::abs;
using ::labs;
using ::llabs;
} // namespace std
