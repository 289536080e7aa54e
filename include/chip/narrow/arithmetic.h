// One 16-bit format's arithmetic, comparisons and operators. See family.h.

#define __CHIP_WIDE(a) __CHIP_BITS::widen(a.__x)
#define __CHIP_OF(bits) __CHIP_T(__CHIP_RAW{__chip::bits16(bits)})
// Each defines a function of numbers, and the one that applies it to both halves of pairs.
#define __CHIP_UNARY(name, pair_name, result)                                                                          \
  __CHIP_NARROW __CHIP_T name(__CHIP_T a) { return result; }                                                           \
  __CHIP_NARROW __CHIP_T2 pair_name(__CHIP_T2 a) { return {name(a.x), name(a.y)}; }
#define __CHIP_BINARY(name, pair_name, result)                                                                         \
  __CHIP_NARROW __CHIP_T name(__CHIP_T a, __CHIP_T b) { return result; }                                               \
  __CHIP_NARROW __CHIP_T2 pair_name(__CHIP_T2 a, __CHIP_T2 b) { return {name(a.x, b.x), name(a.y, b.y)}; }

__CHIP_NARROW bool __hisnan(__CHIP_T a) { return (a.__x & __CHIP_BITS::nan) > __CHIP_BITS::infinity; }
__CHIP_NARROW int __hisinf(__CHIP_T a) {
  return (a.__x & __CHIP_BITS::nan) != __CHIP_BITS::infinity ? 0 : a.__x & __CHIP_BITS::sign ? -1 : 1;
}

namespace __chip {
__CHIP_UNARY(at_least_zero, at_least_zero, __CHIP_OF(__hisnan(a) ? __CHIP_BITS::nan : a.__x >> 15 ? 0 : a.__x))
__CHIP_UNARY(saturate, saturate,
             __CHIP_OF(__hisnan(a) || a.__x >> 15 ? 0
                       : a.__x < __CHIP_BITS::one ? a.__x
                                                  : __CHIP_BITS::one))
__CHIP_HOST_DEVICE __CHIP_T2 __CHIP_N(truths_, )(bool low, bool high) {
  return {__CHIP_OF(low * __CHIP_BITS::one), __CHIP_OF(high * __CHIP_BITS::one)};
}
} // namespace __chip

__CHIP_NARROW __CHIP_T2 __hisnan2(__CHIP_T2 a) { return __chip::__CHIP_N(truths_, )(__hisnan(a.x), __hisnan(a.y)); }
__CHIP_UNARY(__hneg, __hneg2, __CHIP_OF(a.__x ^ __CHIP_BITS::sign))
__CHIP_UNARY(__habs, __habs2, __CHIP_OF(a.__x &__CHIP_BITS::nan))

#define __CHIP_BASIC(name, op)                                                                                         \
  __CHIP_BINARY(name, name##2, __CHIP_N(__float2, )(__CHIP_WIDE(a) op __CHIP_WIDE(b)))                                 \
  __CHIP_BINARY(name##_rn, name##2_rn, name(a, b))                                                                     \
  __CHIP_BINARY(name##_sat, name##2_sat, __chip::saturate(name(a, b)))
__CHIP_BASIC(__hadd, +)
__CHIP_BASIC(__hsub, -)
__CHIP_BASIC(__hmul, *)
__CHIP_BINARY(__hdiv, __h2div, __CHIP_N(__float2, )(__CHIP_WIDE(a) / __CHIP_WIDE(b)))
#undef __CHIP_BASIC

#define __CHIP_EXTREME(name, greater)                                                                                  \
  __CHIP_BINARY(name, name##2, __CHIP_OF(__chip::extreme<__CHIP_BITS>(a.__x, b.__x, greater)))                         \
  __CHIP_BINARY(name##_nan, name##2_nan, __hisnan(a) || __hisnan(b) ? __CHIP_OF(__CHIP_BITS::nan) : name(a, b))
__CHIP_EXTREME(__hmin, false)
__CHIP_EXTREME(__hmax, true)
#undef __CHIP_EXTREME

__CHIP_NARROW __CHIP_T __hfma(__CHIP_T a, __CHIP_T b, __CHIP_T c) {
  return __CHIP_OF(__CHIP_BITS::fma(a.__x, b.__x, c.__x));
}
__CHIP_NARROW __CHIP_T2 __hfma2(__CHIP_T2 a, __CHIP_T2 b, __CHIP_T2 c) {
  return __chip::bit_cast<__CHIP_T2>(
      __CHIP_BITS::fma2(__chip::bit_cast<unsigned>(a), __chip::bit_cast<unsigned>(b), __chip::bit_cast<unsigned>(c)));
}
#define __CHIP_FUSED(name, T)                                                                                          \
  __CHIP_NARROW T name##_sat(T a, T b, T c) { return __chip::saturate(name(a, b, c)); }                                \
  __CHIP_NARROW T name##_relu(T a, T b, T c) { return __chip::at_least_zero(name(a, b, c)); }
__CHIP_FUSED(__hfma, __CHIP_T)
__CHIP_FUSED(__hfma2, __CHIP_T2)
#undef __CHIP_FUSED
/// The pairs are complex numbers.
__CHIP_NARROW __CHIP_T2 __hcmadd(__CHIP_T2 a, __CHIP_T2 b, __CHIP_T2 c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define __CHIP_COMPARISON(name, holds)                                                                                 \
  __CHIP_NARROW bool __h##name(__CHIP_T a, __CHIP_T b) { return holds; }                                               \
  __CHIP_NARROW bool __hb##name##2(__CHIP_T2 a, __CHIP_T2 b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }    \
  __CHIP_NARROW __CHIP_T2 __h##name##2(__CHIP_T2 a, __CHIP_T2 b) {                                                     \
    return __chip::__CHIP_N(truths_, )(__h##name(a.x, b.x), __h##name(a.y, b.y));                                      \
  }                                                                                                                    \
  __CHIP_NARROW unsigned __h##name##2_mask(__CHIP_T2 a, __CHIP_T2 b) {                                                 \
    return (__h##name(a.x, b.x) ? 0xffffu : 0) | (__h##name(a.y, b.y) ? 0xffff0000u : 0);                              \
  }
#define __CHIP_OPPOSITES(ordered, unordered, holds)                                                                    \
  __CHIP_COMPARISON(ordered, holds) __CHIP_COMPARISON(unordered, !__h##ordered(a, b))
__CHIP_OPPOSITES(eq, neu, __CHIP_WIDE(a) == __CHIP_WIDE(b))
__CHIP_OPPOSITES(lt, geu, __CHIP_WIDE(a) < __CHIP_WIDE(b))
__CHIP_OPPOSITES(le, gtu, __CHIP_WIDE(a) <= __CHIP_WIDE(b))
__CHIP_OPPOSITES(gt, leu, __hlt(b, a))
__CHIP_OPPOSITES(ge, ltu, __hle(b, a))
__CHIP_OPPOSITES(ne, equ, __hlt(a, b) || __hlt(b, a))
#undef __CHIP_OPPOSITES
#undef __CHIP_COMPARISON

#define __CHIP_OPERATOR(T, op, function)                                                                               \
  __CHIP_HOST_DEVICE T operator op(const T &a, const T &b) { return function(a, b); }                                  \
  __CHIP_HOST_DEVICE T &operator op## = (T & a, const T &b) { return a = function(a, b); }
#define __CHIP_STEP(T, op, function, one)                                                                              \
  __CHIP_HOST_DEVICE T &operator op(T &a) { return a = function(a, one); }                                             \
  __CHIP_HOST_DEVICE T operator op(T &a, int) {                                                                        \
    T before = a;                                                                                                      \
    op a;                                                                                                              \
    return before;                                                                                                     \
  }
#define __CHIP_RELATION(T, op, function)                                                                               \
  __CHIP_HOST_DEVICE bool operator op(const T &a, const T &b) { return function(a, b); }
// clang-format off
#define __CHIP_OPERATORS(T, all, two, divide, one)                                                                     \
  __CHIP_OPERATOR(T, +, __hadd##two) __CHIP_OPERATOR(T, -, __hsub##two)                                                \
  __CHIP_OPERATOR(T, *, __hmul##two) __CHIP_OPERATOR(T, /, divide)                                                     \
  __CHIP_STEP(T, ++, __hadd##two, one) __CHIP_STEP(T, --, __hsub##two, one)                                            \
  __CHIP_RELATION(T, ==, all##eq##two) __CHIP_RELATION(T, !=, all##neu##two) __CHIP_RELATION(T, <, all##lt##two)       \
  __CHIP_RELATION(T, <=, all##le##two) __CHIP_RELATION(T, >, all##gt##two) __CHIP_RELATION(T, >=, all##ge##two)        \
  __CHIP_HOST_DEVICE T operator+(const T &a) { return a; }                                                             \
  __CHIP_HOST_DEVICE T operator-(const T &a) { return __hneg##two(a); }
// clang-format on
#ifdef __CHIP_WITH_OPERATORS
__CHIP_OPERATORS(__CHIP_T, __h, , __hdiv, __CHIP_OF(__CHIP_BITS::one))
#endif
#ifdef __CHIP_WITH_PAIR_OPERATORS
__CHIP_OPERATORS(__CHIP_T2, __hb, 2, __h2div, __chip::__CHIP_N(truths_, )(true, true))
#endif

#undef __CHIP_OPERATORS
#undef __CHIP_RELATION
#undef __CHIP_STEP
#undef __CHIP_OPERATOR
#undef __CHIP_BINARY
#undef __CHIP_UNARY
#undef __CHIP_OF
#undef __CHIP_WIDE
