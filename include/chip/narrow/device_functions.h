// One 16-bit format's math functions, shuffles and atomics. See family.h.

#define __CHIP_MATH(name, result)                                                                                      \
  __CHIP_YIELDING __CHIP_DEVICE __CHIP_T h##name(__CHIP_T a) {                                                         \
    float x = __CHIP_BITS::widen(a.__x);                                                                               \
    return __CHIP_N(__float2, )(result);                                                                               \
  }                                                                                                                    \
  __CHIP_YIELDING __CHIP_DEVICE __CHIP_T2 h2##name(__CHIP_T2 a) { return {h##name(a.x), h##name(a.y)}; }
__CHIP_MATH(ceil, ceilf(x))
__CHIP_MATH(floor, floorf(x))
__CHIP_MATH(rint, rintf(x))
__CHIP_MATH(trunc, truncf(x))
__CHIP_MATH(sqrt, sqrtf(x))
__CHIP_MATH(rsqrt, rsqrtf(x))
__CHIP_MATH(rcp, 1 / x)
__CHIP_MATH(sin, sinf(x))
__CHIP_MATH(cos, cosf(x))
__CHIP_MATH(exp, expf(x))
__CHIP_MATH(exp2, exp2f(x))
__CHIP_MATH(exp10, exp10f(x))
__CHIP_MATH(log, logf(x))
__CHIP_MATH(log2, log2f(x))
__CHIP_MATH(log10, log10f(x))
__CHIP_MATH(tanh, tanhf(x))
__CHIP_MATH(tanh_approx, tanhf(x))
#undef __CHIP_MATH

__CHIP_SHUFFLES(__CHIP_T)
__CHIP_SHUFFLES(__CHIP_T2)

#define __CHIP_ATOMIC_ADD(name, T, Bits)                                                                               \
  __CHIP_YIELDING __CHIP_DEVICE T name(T *address, T value) {                                                          \
    return __chip::bit_cast<T>(                                                                                        \
        Bits(__CHIP_N(__chip_atomic_add_, )(address, __chip::bit_cast<Bits>(value), sizeof(T) / 2)));                  \
  }
__CHIP_ATOMIC_ADD(atomicAdd, __CHIP_T, __chip::bits16)
__CHIP_ATOMIC_ADD(atomicAdd, __CHIP_T2, unsigned)
#ifdef __HIPCC__
__CHIP_ATOMIC_ADD(unsafeAtomicAdd, __CHIP_T, __chip::bits16)
__CHIP_ATOMIC_ADD(unsafeAtomicAdd, __CHIP_T2, unsigned)
#endif
#undef __CHIP_ATOMIC_ADD
