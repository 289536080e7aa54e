// The vector types, with CUDA's sizes and alignments, and dim3. Valid C too.
#pragma once

#include "qualifiers.h"

// clang-format off
#if defined(__HIPCC__) && defined(__cplusplus)
// HIP's vectors have constructors and subscripts, while CUDA's are aggregates.
#define __CHIP_VECTOR_MEMBERS(V, T)                                                                                    \
  V() = default;                                                                                                       \
  __host__ __device__ T &operator[](__SIZE_TYPE__ i) { return (&x)[i]; }                                               \
  __host__ __device__ const T &operator[](__SIZE_TYPE__ i) const { return (&x)[i]; }                                   \
  template <class A, class = typename __chip_if_number<A>::type> __host__ __device__ constexpr explicit V(A a)
#define __CHIP_MEMBERS1(V, T) __CHIP_VECTOR_MEMBERS(V, T) : x((T)a) {}
#define __CHIP_MEMBERS2(V, T) __CHIP_VECTOR_MEMBERS(V, T) : x((T)a), y((T)a) {}                                        \
  template <class A, class B> __host__ __device__ constexpr V(A a, B b) : x((T)a), y((T)b) {}
#define __CHIP_MEMBERS3(V, T) __CHIP_VECTOR_MEMBERS(V, T) : x((T)a), y((T)a), z((T)a) {}                               \
  template <class A, class B, class C = T>                                                                             \
  __host__ __device__ constexpr V(A a, B b, C c = C()) : x((T)a), y((T)b), z((T)c) {}
#define __CHIP_MEMBERS4(V, T) __CHIP_VECTOR_MEMBERS(V, T) : x((T)a), y((T)a), z((T)a), w((T)a) {}                      \
  template <class A, class B, class C = T, class D = T>                                                                \
  __host__ __device__ constexpr V(A a, B b, C c = C(), D d = D()) : x((T)a), y((T)b), z((T)c), w((T)d) {}
extern "C++" {
template <class T, bool = __is_arithmetic(T)> struct __chip_if_number {};
template <class T> struct __chip_if_number<T, true> { typedef T type; };
}
#else
#define __CHIP_MEMBERS1(V, T)
#define __CHIP_MEMBERS2(V, T)
#define __CHIP_MEMBERS3(V, T)
#define __CHIP_MEMBERS4(V, T)
#endif

#define __CHIP_VECTOR4(V, T, alignment)                                                                                \
  typedef struct __align__(alignment) V { T x, y, z, w; __CHIP_MEMBERS4(V, T) } V;                                     \
  __CHIP_MAKER V make_##V(T x, T y, T z, T w) { return __CHIP_LITERAL(V){x, y, z, w}; }
#define __CHIP_VECTORS(name, T)                                                                                        \
  typedef struct name##1 { T x; __CHIP_MEMBERS1(name##1, T) } name##1;                                                 \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; __CHIP_MEMBERS2(name##2, T) } name##2;                     \
  typedef struct name##3 { T x, y, z; __CHIP_MEMBERS3(name##3, T) } name##3;                                           \
  __CHIP_MAKER name##1 make_##name##1(T x) { return __CHIP_LITERAL(name##1){x}; }                                      \
  __CHIP_MAKER name##2 make_##name##2(T x, T y) { return __CHIP_LITERAL(name##2){x, y}; }                              \
  __CHIP_MAKER name##3 make_##name##3(T x, T y, T z) { return __CHIP_LITERAL(name##3){x, y, z}; }                      \
  __CHIP_VECTOR4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)
#define __CHIP_ALIGNED_VECTORS(name, T) __CHIP_VECTOR4(name##4_16a, T, 16) __CHIP_VECTOR4(name##4_32a, T, 32)

/// Applies X(name, element type) to each family of vectors.
#define __CHIP_WIDE_VECTOR_FAMILIES(X)                                                                                 \
  X(long, long) X(ulong, unsigned long) X(longlong, long long) X(ulonglong, unsigned long long) X(double, double)
#define __CHIP_VECTOR_FAMILIES(X)                                                                                      \
  X(char, signed char) X(uchar, unsigned char) X(short, short) X(ushort, unsigned short) X(int, int) X(uint, unsigned) \
  X(float, float) __CHIP_WIDE_VECTOR_FAMILIES(X)
// clang-format on

#ifdef __cplusplus
#define __CHIP_MAKER __CHIP_HOST_DEVICE constexpr
#define __CHIP_LITERAL(V) V
extern "C++" {
#else
#define __CHIP_MAKER __CHIP_HOST_DEVICE
#define __CHIP_LITERAL(V) (V)
#endif

__CHIP_VECTOR_FAMILIES(__CHIP_VECTORS)
__CHIP_WIDE_VECTOR_FAMILIES(__CHIP_ALIGNED_VECTORS)

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  // A template, so that dim3(blockDim) is not ambiguous.
  template <class = void> __host__ __device__ constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;

#ifdef __cplusplus
}
#endif

#if defined(__HIPCC__) && defined(__cplusplus)
#include "vector_operators.h"
#endif
