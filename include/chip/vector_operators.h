// HIP's element-wise operators on vectors. They are templates, so a program's own operators take precedence.
// CUDA has none, and its programs never see this file.
#pragma once

#include "vector_traits.h"

extern "C++" {
namespace __chip {

template <class V> using if_vector = typename vector_traits<V>::vector;

/// The result of an operator on two like vectors, or on a vector and a number.
template <class A, class B, bool = __is_arithmetic(A), bool = __is_arithmetic(B)> struct operands {};
template <class V> struct operands<V, V, false, false> : vector_traits<V> {};
template <class V, class B> struct operands<V, B, false, true> : vector_traits<V> {};
template <class A, class V> struct operands<A, V, true, false> : vector_traits<V> {};

template <class V> __CHIP_HOST_DEVICE if_vector<V> as_vector(const V &vector) { return vector; }
template <class V> __CHIP_HOST_DEVICE if_vector<V> as_vector(element_of<V> number) {
  V vector;
  for (int i = 0; i < vector_traits<V>::size; i++)
    element(vector, i) = number;
  return vector;
}

} // namespace __chip

template <class T, int Size> using HIP_vector_type = typename __chip::vector_of<T, Size>::type;

#define __CHIP_BINARY(op)                                                                                              \
  template <class A, class B, class V = typename __chip::operands<A, B>::vector>                                       \
  __CHIP_HOST_DEVICE V operator op(const A &a, const B &b) {                                                           \
    V left = __chip::as_vector<V>(a), right = __chip::as_vector<V>(b);                                                 \
    for (int i = 0; i < __chip::vector_traits<V>::size; i++)                                                           \
      __chip::element(left, i) op## = __chip::element(right, i);                                                       \
    return left;                                                                                                       \
  }                                                                                                                    \
  template <class A, class B, class = __chip::if_vector<A>, class = typename __chip::operands<A, B>::vector>           \
  __CHIP_HOST_DEVICE A &operator op## = (A & a, const B &b) {                                                          \
    return a = operator op<A, B, A>(a, b);                                                                             \
  }
__CHIP_BINARY(+)
__CHIP_BINARY(-)
__CHIP_BINARY(*)
__CHIP_BINARY(/)
__CHIP_BINARY(%)
__CHIP_BINARY(&)
__CHIP_BINARY(|)
__CHIP_BINARY(^)
__CHIP_BINARY(<<)
__CHIP_BINARY(>>)
#undef __CHIP_BINARY

template <class V> __CHIP_HOST_DEVICE __chip::if_vector<V> operator+(const V &a) { return a; }
template <class V> __CHIP_HOST_DEVICE __chip::if_vector<V> operator-(const V &a) { return a * -1; }
template <class V> __CHIP_HOST_DEVICE __chip::if_vector<V> operator~(const V &a) { return a ^ -1; }
template <class V> __CHIP_HOST_DEVICE __chip::if_vector<V> &operator++(V &a) { return a += 1; }
template <class V> __CHIP_HOST_DEVICE __chip::if_vector<V> &operator--(V &a) { return a -= 1; }
template <class V> __CHIP_HOST_DEVICE __chip::if_vector<V> operator++(V &a, int) {
  V before = a;
  ++a;
  return before;
}
template <class V> __CHIP_HOST_DEVICE __chip::if_vector<V> operator--(V &a, int) {
  V before = a;
  --a;
  return before;
}

template <class A, class B, class V = typename __chip::operands<A, B>::vector>
__CHIP_HOST_DEVICE bool operator==(const A &a, const B &b) {
  V left = __chip::as_vector<V>(a), right = __chip::as_vector<V>(b);
  bool equal = true;
  for (int i = 0; i < __chip::vector_traits<V>::size; i++)
    equal &= __chip::element(left, i) == __chip::element(right, i);
  return equal;
}
template <class A, class B, class = typename __chip::operands<A, B>::vector>
__CHIP_HOST_DEVICE bool operator!=(const A &a, const B &b) {
  return !(a == b);
}
}
