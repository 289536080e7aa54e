// Device overloads of the C math functions. The compilers include this before any other header, because the
// standard library's templates (std::pow of mixed types, say) see only the overloads declared before them.
#pragma once

#define __CHIP_MATH_INLINE static inline __attribute__((device, always_inline, unused))

// glibc declares some of the double-underscore names too, which is why these have C linkage.
#define CHIP_MATH(result, name, parameters, spelling)                                                                  \
  extern "C" __attribute__((device, const)) result spelling parameters noexcept __asm__("__chip_" #name);
#include "math_functions.def"

#define __CHIP_MATH_BUILTIN(T, name, parameters, arguments)                                                            \
  __CHIP_MATH_INLINE T name parameters { return __builtin_##name arguments; }

// What needs no help from the JIT, for the type T whose names end in f, and whose intrinsics start with `letter`.
#define __CHIP_MATH_FOR(T, f, letter)                                                                                  \
  __CHIP_MATH_BUILTIN(T, ceil##f, (T x), (x))                                                                          \
  __CHIP_MATH_BUILTIN(T, fabs##f, (T x), (x))                                                                          \
  __CHIP_MATH_BUILTIN(T, floor##f, (T x), (x))                                                                         \
  __CHIP_MATH_BUILTIN(T, rint##f, (T x), (x))                                                                          \
  __CHIP_MATH_BUILTIN(T, round##f, (T x), (x))                                                                         \
  __CHIP_MATH_BUILTIN(T, sqrt##f, (T x), (x))                                                                          \
  __CHIP_MATH_BUILTIN(T, trunc##f, (T x), (x))                                                                         \
  __CHIP_MATH_BUILTIN(T, copysign##f, (T x, T y), (x, y))                                                              \
  __CHIP_MATH_BUILTIN(T, fmax##f, (T x, T y), (x, y))                                                                  \
  __CHIP_MATH_BUILTIN(T, fmin##f, (T x, T y), (x, y))                                                                  \
  __CHIP_MATH_BUILTIN(T, fma##f, (T x, T y, T z), (x, y, z))                                                           \
  __CHIP_MATH_INLINE T nearbyint##f(T x) { return rint##f(x); }                                                        \
  __CHIP_MATH_INLINE long lrint##f(T x) { return static_cast<long>(rint##f(x)); }                                      \
  __CHIP_MATH_INLINE long lround##f(T x) { return static_cast<long>(round##f(x)); }                                    \
  __CHIP_MATH_INLINE long long llrint##f(T x) { return lrint##f(x); }                                                  \
  __CHIP_MATH_INLINE long long llround##f(T x) { return lround##f(x); }                                                \
  __CHIP_MATH_INLINE T nan##f(const char *) { return __builtin_nan##f(""); }                                           \
  __CHIP_MATH_INLINE T fdivide##f(T x, T y) { return x / y; }                                                          \
  __CHIP_MATH_INLINE T powi##f(T x, int n) { return pow##f(x, static_cast<T>(n)); }                                    \
  __CHIP_MATH_INLINE T scalbln##f(T x, long n) {                                                                       \
    return scalbn##f(x, static_cast<int>(n < -9999 ? -9999 : n > 9999 ? 9999 : n));                                    \
  }                                                                                                                    \
  __CHIP_MATH_INLINE void sincos##f(T x, T *sine, T *cosine) { *sine = sin##f(x), *cosine = cos##f(x); }               \
  __CHIP_MATH_INLINE void sincospi##f(T x, T *sine, T *cosine) { *sine = sinpi##f(x), *cosine = cospi##f(x); }         \
  __CHIP_MATH_INLINE T frexp##f(T x, int *exponent) {                                                                  \
    *exponent = x != 0 && __builtin_isfinite(x) ? ilogb##f(x) + 1 : 0;                                                 \
    return scalbn##f(x, -*exponent);                                                                                   \
  }                                                                                                                    \
  __CHIP_MATH_INLINE T modf##f(T x, T *whole) {                                                                        \
    *whole = trunc##f(x);                                                                                              \
    return copysign##f(__builtin_isinf(x) ? T(0) : x - *whole, x);                                                     \
  }                                                                                                                    \
  __CHIP_MATH_INLINE T remquo##f(T x, T y, int *quotient) {                                                            \
    T rest = remainder##f(x, y);                                                                                       \
    int low = static_cast<int>(rint##f(fmod##f(x, 8 * y) / y - rest / y));                                             \
    *quotient = low % 8;                                                                                               \
    return rest;                                                                                                       \
  }                                                                                                                    \
  __CHIP_MATH_INLINE T norm##f(int count, const T *values) {                                                           \
    T largest = 0, sum = 0;                                                                                            \
    for (int i = 0; i < count; i++)                                                                                    \
      largest = fmax##f(largest, fabs##f(values[i]));                                                                  \
    if (__builtin_isinf(largest))                                                                                      \
      return largest;                                                                                                  \
    int exponent = largest == 0 ? 0 : ilogb##f(largest);                                                               \
    for (int i = 0; i < count; i++) {                                                                                  \
      T scaled = scalbn##f(values[i], -exponent);                                                                      \
      sum = fma##f(scaled, scaled, sum);                                                                               \
    }                                                                                                                  \
    return scalbn##f(sqrt##f(sum), exponent);                                                                          \
  }                                                                                                                    \
  __CHIP_MATH_INLINE T rnorm##f(int count, const T *values) { return 1 / norm##f(count, values); }                     \
  __CHIP_MATH_INLINE T __##letter##add_rn(T x, T y) { _Pragma("clang fp contract(off)") return x + y; }                \
  __CHIP_MATH_INLINE T __##letter##mul_rn(T x, T y) { _Pragma("clang fp contract(off)") return x * y; }                \
  __CHIP_MATH_INLINE T __##letter##div_rn(T x, T y) { return x / y; }                                                  \
  __CHIP_MATH_INLINE T __##letter##sqrt_rn(T x) { return __builtin_sqrt##f(x); }                                       \
  __CHIP_MATH_INLINE T __fma##f##_rn(T x, T y, T z) { return fma##f(x, y, z); }                                        \
  __CHIP_MATH_DERIVED(T, letter, rn)                                                                                   \
  __CHIP_MATH_DERIVED(T, letter, rd)                                                                                   \
  __CHIP_MATH_DERIVED(T, letter, ru)                                                                                   \
  __CHIP_MATH_DERIVED(T, letter, rz)

#define __CHIP_MATH_DERIVED(T, letter, mode)                                                                           \
  __CHIP_MATH_INLINE T __##letter##sub_##mode(T x, T y) { return __##letter##add_##mode(x, -y); }                      \
  __CHIP_MATH_INLINE T __##letter##rcp_##mode(T x) { return __##letter##div_##mode(1, x); }

__CHIP_MATH_FOR(float, f, f)
__CHIP_MATH_FOR(double, , d)

__CHIP_MATH_INLINE float __saturatef(float x) { return fminf(fmaxf(x, 0.0f), 1.0f); }
__CHIP_MATH_INLINE float __fmaf_ieee_rn(float x, float y, float z) { return __fmaf_rn(x, y, z); }
__CHIP_MATH_INLINE float __fmaf_ieee_rd(float x, float y, float z) { return __fmaf_rd(x, y, z); }
__CHIP_MATH_INLINE float __fmaf_ieee_ru(float x, float y, float z) { return __fmaf_ru(x, y, z); }
__CHIP_MATH_INLINE float __fmaf_ieee_rz(float x, float y, float z) { return __fmaf_rz(x, y, z); }
__CHIP_MATH_INLINE float __tanhf(float x) { return tanhf(x); }
__CHIP_MATH_INLINE void __sincosf(float x, float *sine, float *cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
__CHIP_MATH_INLINE int __isnanf(float x) { return __builtin_isnan(x); }
__CHIP_MATH_INLINE int __isnan(double x) { return __builtin_isnan(x); }
__CHIP_MATH_INLINE int __isinff(float x) { return __builtin_isinf(x); }
__CHIP_MATH_INLINE int __isinf(double x) { return __builtin_isinf(x); }
__CHIP_MATH_INLINE int __finitef(float x) { return __builtin_isfinite(x); }
__CHIP_MATH_INLINE int __finite(double x) { return __builtin_isfinite(x); }
__CHIP_MATH_INLINE int __signbitf(float x) { return __builtin_signbit(x); }
__CHIP_MATH_INLINE int __signbit(double x) { return __builtin_signbit(x); }

// The standard library's other float overloads are constexpr, and so serve device code as they are.
__CHIP_MATH_INLINE float frexp(float x, int *exponent) { return frexpf(x, exponent); }
__CHIP_MATH_INLINE float modf(float x, float *whole) { return modff(x, whole); }
__CHIP_MATH_INLINE float remquo(float x, float y, int *quotient) { return remquof(x, y, quotient); }
__CHIP_MATH_INLINE void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
__CHIP_MATH_INLINE void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }

// Float overloads of what the standard library lacks. As templates, they leave integer arguments to the double form.
template <class T> struct __chip_if_float {};
template <> struct __chip_if_float<float> {
  typedef float type;
};
#define __CHIP_MATH_OVERLOAD(name)                                                                                     \
  template <class T> __CHIP_MATH_INLINE typename __chip_if_float<T>::type name(T x) { return name##f(x); }
__CHIP_MATH_OVERLOAD(cospi)
__CHIP_MATH_OVERLOAD(cyl_bessel_i0)
__CHIP_MATH_OVERLOAD(cyl_bessel_i1)
__CHIP_MATH_OVERLOAD(erfcinv)
__CHIP_MATH_OVERLOAD(erfcx)
__CHIP_MATH_OVERLOAD(erfinv)
__CHIP_MATH_OVERLOAD(exp10)
__CHIP_MATH_OVERLOAD(j0)
__CHIP_MATH_OVERLOAD(j1)
__CHIP_MATH_OVERLOAD(normcdf)
__CHIP_MATH_OVERLOAD(normcdfinv)
__CHIP_MATH_OVERLOAD(rcbrt)
__CHIP_MATH_OVERLOAD(rsqrt)
__CHIP_MATH_OVERLOAD(sinpi)
__CHIP_MATH_OVERLOAD(y0)
__CHIP_MATH_OVERLOAD(y1)

#undef __CHIP_MATH_OVERLOAD
#undef __CHIP_MATH_DERIVED
#undef __CHIP_MATH_FOR
#undef __CHIP_MATH_BUILTIN
#undef __CHIP_MATH_INLINE
