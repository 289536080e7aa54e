// Integer intrinsics, and SIMD on the bytes and halves of a word. They are defined in bitcode/device.
#pragma once

#include "../vector_types.h"

__CHIP_LIBRARY int __clz(int), __clzll(long long), __ffs(int), __ffsll(long long);
__CHIP_LIBRARY int __popc(unsigned), __popcll(unsigned long long);
__CHIP_LIBRARY unsigned __brev(unsigned);
__CHIP_LIBRARY unsigned long long __brevll(unsigned long long);
__CHIP_LIBRARY unsigned __byte_perm(unsigned low, unsigned high, unsigned selector);
__CHIP_LIBRARY unsigned __fns(unsigned mask, unsigned base, int offset);
__CHIP_LIBRARY unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift);
__CHIP_LIBRARY unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift);
__CHIP_LIBRARY unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift);
__CHIP_LIBRARY unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift);

__CHIP_LIBRARY int __mul24(int, int), __mulhi(int, int), __rhadd(int, int);
__CHIP_LIBRARY unsigned __umul24(unsigned, unsigned), __umulhi(unsigned, unsigned);
__CHIP_LIBRARY unsigned __uhadd(unsigned, unsigned), __urhadd(unsigned, unsigned);
__CHIP_LIBRARY long long __mul64hi(long long, long long);
__CHIP_LIBRARY unsigned long long __umul64hi(unsigned long long, unsigned long long);
__CHIP_LIBRARY unsigned __sad(int, int, unsigned), __usad(unsigned, unsigned, unsigned);
__CHIP_DEVICE int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }

/// `sum` plus the products of the `count` parts of `a` with the first bytes of `b`.
__CHIP_LIBRARY unsigned __chip_dot(unsigned a, unsigned b, unsigned sum, int count, int a_signed, int b_signed);
#define __CHIP_DOT(name, T, A, B, count, shift)                                                                        \
  __CHIP_YIELDING __CHIP_DEVICE T name(A a, B b, T sum) {                                                              \
    return (T)__chip_dot(__builtin_bit_cast(unsigned, a), __builtin_bit_cast(unsigned, b) >> shift, unsigned(sum),     \
                         count, (T) - 1 < 1, (T) - 1 < 1);                                                             \
  }
#define __CHIP_DOTS(T, Shorts, Bytes)                                                                                  \
  __CHIP_DOT(__dp4a, T, T, T, 4, 0)                                                                                    \
  __CHIP_DOT(__dp4a, T, Bytes, Bytes, 4, 0)                                                                            \
  __CHIP_DOT(__dp2a_lo, T, T, T, 2, 0)                                                                                 \
  __CHIP_DOT(__dp2a_lo, T, Shorts, Bytes, 2, 0)                                                                        \
  __CHIP_DOT(__dp2a_hi, T, T, T, 2, 16)                                                                                \
  __CHIP_DOT(__dp2a_hi, T, Shorts, Bytes, 2, 16)
__CHIP_DOTS(int, short2, char4)
__CHIP_DOTS(unsigned, ushort2, uchar4)
#undef __CHIP_DOTS
#undef __CHIP_DOT

// Each name ends in 2 for halves and in 4 for bytes.
// clang-format off
#define __CHIP_SIMD_UNARY(X) X(__vabs) X(__vabsss) X(__vneg) X(__vnegss)
#define __CHIP_SIMD_BINARY(X)                                                                                          \
  X(__vadd) X(__vaddss) X(__vaddus) X(__vsub) X(__vsubss) X(__vsubus) X(__vavgs) X(__vavgu) X(__vhaddu)                \
  X(__vabsdiffs) X(__vabsdiffu) X(__vsads) X(__vsadu) X(__vmaxs) X(__vmaxu) X(__vmins) X(__vminu)                      \
  X(__vcmpeq) X(__vcmpne) X(__vcmpges) X(__vcmpgeu) X(__vcmpgts) X(__vcmpgtu) X(__vcmples) X(__vcmpleu) X(__vcmplts)   \
  X(__vcmpltu) X(__vseteq) X(__vsetne) X(__vsetges) X(__vsetgeu) X(__vsetgts) X(__vsetgtu) X(__vsetles) X(__vsetleu)   \
  X(__vsetlts) X(__vsetltu)
// clang-format on
// HIP has none of them, so its programs bring their own.
#define __CHIP_SIMD(name, parameters, arguments)                                                                       \
  namespace __chip {                                                                                                   \
  __CHIP_LIBRARY unsigned name parameters;                                                                             \
  }                                                                                                                    \
  __CHIP_YIELDING __CHIP_DEVICE unsigned name parameters { return __chip::name arguments; }
#define __CHIP_WIDTHS(name) __CHIP_SIMD(name##2, (unsigned a), (a)) __CHIP_SIMD(name##4, (unsigned a), (a))
__CHIP_SIMD_UNARY(__CHIP_WIDTHS)
#undef __CHIP_WIDTHS
#define __CHIP_WIDTHS(name)                                                                                            \
  __CHIP_SIMD(name##2, (unsigned a, unsigned b), (a, b)) __CHIP_SIMD(name##4, (unsigned a, unsigned b), (a, b))
__CHIP_SIMD_BINARY(__CHIP_WIDTHS)
#undef __CHIP_WIDTHS
#undef __CHIP_SIMD

__CHIP_HOST_DEVICE unsigned short __nv_bswap16(unsigned short value) { return __builtin_bswap16(value); }
__CHIP_HOST_DEVICE unsigned __nv_bswap32(unsigned value) { return __builtin_bswap32(value); }
__CHIP_HOST_DEVICE unsigned long long __nv_bswap64(unsigned long long value) { return __builtin_bswap64(value); }

#ifdef __HIPCC__
#define __CHIP_BIT_FIELDS(suffix, T)                                                                                   \
  __CHIP_DEVICE T __bitextract_##suffix(T value, unsigned offset, unsigned width) {                                    \
    return value >> offset % (8 * sizeof(T)) & (((T)1 << width % (8 * sizeof(T))) - 1);                                \
  }                                                                                                                    \
  __CHIP_DEVICE T __bitinsert_##suffix(T value, T field, unsigned offset, unsigned width) {                            \
    T mask = __bitextract_##suffix(~(T)0, 0, width) << offset % (8 * sizeof(T));                                       \
    return (value & ~mask) | (field << offset % (8 * sizeof(T)) & mask);                                               \
  }
__CHIP_BIT_FIELDS(u32, unsigned)
__CHIP_BIT_FIELDS(u64, unsigned long long)
#undef __CHIP_BIT_FIELDS
#endif
