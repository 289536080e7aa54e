// One 16-bit format's conversions, and the making and splitting of pairs. See family.h.

__CHIP_NARROW unsigned short __CHIP_N(__, _as_ushort)(__CHIP_T a) { return a.__x; }
__CHIP_NARROW short __CHIP_N(__, _as_short)(__CHIP_T a) { return short(a.__x); }
__CHIP_NARROW __CHIP_T __CHIP_N(__ushort_as_, )(unsigned short bits) { return __CHIP_RAW{bits}; }
__CHIP_NARROW __CHIP_T __CHIP_N(__short_as_, )(short bits) { return __CHIP_RAW{(unsigned short)bits}; }

#define __CHIP_FROM(mode, name, T, suffix)                                                                             \
  __CHIP_NARROW __CHIP_T __CHIP_N(__##name##2, suffix)(T value) {                                                      \
    return __CHIP_RAW{__chip::narrow<__CHIP_BITS>(value, __chip::round_##mode)};                                       \
  }
#define __CHIP_TO(mode, name, T)                                                                                       \
  __CHIP_NARROW T __CHIP_N(__, 2##name##_##mode)(__CHIP_T a) {                                                         \
    return __chip::to_integer<T>(__CHIP_BITS::widen(a.__x), __chip::round_##mode);                                     \
  }
#define __CHIP_ROUNDED_FROM(mode, name, T) __CHIP_FROM(mode, name, T, _##mode)
#define __CHIP_BOTH_WAYS(name, T) __CHIP_ROUNDINGS(__CHIP_ROUNDED_FROM, name, T) __CHIP_ROUNDINGS(__CHIP_TO, name, T)
__CHIP_FROM(rn, float, float, )
__CHIP_FROM(rn, double, double, )
__CHIP_ROUNDINGS(__CHIP_ROUNDED_FROM, float, float)
__CHIP_BOTH_WAYS(short, short)
__CHIP_BOTH_WAYS(ushort, unsigned short)
__CHIP_BOTH_WAYS(int, int)
__CHIP_BOTH_WAYS(uint, unsigned)
__CHIP_BOTH_WAYS(ll, long long)
__CHIP_BOTH_WAYS(ull, unsigned long long)
__CHIP_TO(rz, char, signed char)
__CHIP_TO(rz, uchar, unsigned char)
#undef __CHIP_BOTH_WAYS
#undef __CHIP_ROUNDED_FROM
#undef __CHIP_TO
#undef __CHIP_FROM

__CHIP_NARROW float __CHIP_N(__, 2float)(__CHIP_T a) { return __CHIP_BITS::widen(a.__x); }
__CHIP_NARROW float __low2float(__CHIP_T2 a) { return __CHIP_BITS::widen(a.x.__x); }
__CHIP_NARROW float __high2float(__CHIP_T2 a) { return __CHIP_BITS::widen(a.y.__x); }
__CHIP_NARROW float2 __CHIP_N(__, 22float2)(__CHIP_T2 a) { return make_float2(__low2float(a), __high2float(a)); }
__CHIP_NARROW __CHIP_T2 __CHIP_N(__floats2, 2_rn)(float low, float high) {
  return {__CHIP_N(__float2, )(low), __CHIP_N(__float2, )(high)};
}
__CHIP_NARROW __CHIP_T2 __CHIP_N(__float2, 2_rn)(float both) { return __CHIP_N(__floats2, 2_rn)(both, both); }
__CHIP_NARROW __CHIP_T2 __CHIP_N(__float22, 2_rn)(float2 a) { return __CHIP_N(__floats2, 2_rn)(a.x, a.y); }

__CHIP_NARROW __CHIP_T2 __CHIP_N(make_, 2)(__CHIP_T low, __CHIP_T high) { return {low, high}; }
__CHIP_NARROW __CHIP_T2 __CHIP_N(__halves2, 2)(__CHIP_T low, __CHIP_T high) { return {low, high}; }
__CHIP_NARROW __CHIP_T __CHIP_N(__low2, )(__CHIP_T2 a) { return a.x; }
__CHIP_NARROW __CHIP_T __CHIP_N(__high2, )(__CHIP_T2 a) { return a.y; }
__CHIP_NARROW __CHIP_T2 __CHIP_N(__low2, 2)(__CHIP_T2 a) { return {a.x, a.x}; }
__CHIP_NARROW __CHIP_T2 __CHIP_N(__high2, 2)(__CHIP_T2 a) { return {a.y, a.y}; }
__CHIP_NARROW __CHIP_T2 __CHIP_N(__lows2, 2)(__CHIP_T2 a, __CHIP_T2 b) { return {a.x, b.x}; }
__CHIP_NARROW __CHIP_T2 __CHIP_N(__highs2, 2)(__CHIP_T2 a, __CHIP_T2 b) { return {a.y, b.y}; }
__CHIP_NARROW __CHIP_T2 __lowhigh2highlow(__CHIP_T2 a) { return {a.y, a.x}; }
