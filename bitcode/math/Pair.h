// Numbers of twice the precision, as an unevaluated sum.
#pragma once

#include "math/Float.h"

namespace chip::math {

template <class T> struct Pair {
  T high, low = 0;
};

template <class T> constexpr Pair<T> constant(double high, double low) {
  return {static_cast<T>(high), static_cast<T>(high - static_cast<T>(high) + low)};
}

template <class T> constexpr Pair<T> ln2 = constant<T>(0.6931471805599453, 2.3190468138462996e-17);
template <class T> constexpr Pair<T> ln10 = constant<T>(2.302585092994046, -2.1707562233822494e-16);
template <class T> constexpr Pair<T> log2OfE = constant<T>(1.4426950408889634, 2.0355273740931033e-17);
template <class T> constexpr Pair<T> halfPi = constant<T>(1.5707963267948966, 6.123233995736766e-17);
template <class T> constexpr Pair<T> pi = {2 * halfPi<T>.high, 2 * halfPi<T>.low};
template <class T> constexpr Pair<T> twoOverPi = constant<T>(0.6366197723675814, -3.935735335036497e-17);
template <class T> constexpr Pair<T> sqrtHalf = constant<T>(0.7071067811865476, -4.833646656726457e-17);

template <class T> CHIP_INLINE T rounded(Pair<T> a) { return a.high + a.low; }

/// For |a| >= |b|, or a == 0.
template <class T> CHIP_INLINE Pair<T> orderedSum(T a, T b) {
  T sum = a + b;
  return {sum, b - (sum - a)};
}

template <class T> CHIP_INLINE Pair<T> exactSum(T a, T b) {
  T sum = a + b, fromB = sum - a;
  return {sum, (a - (sum - fromB)) + (b - fromB)};
}

template <class T> CHIP_INLINE Pair<T> exactProduct(T a, T b) {
  T product = a * b;
  return {product, mulAdd(a, b, -product)};
}

template <class T> CHIP_INLINE Pair<T> operator-(Pair<T> a) { return {-a.high, -a.low}; }

template <class T> CHIP_INLINE Pair<T> operator+(Pair<T> a, Pair<T> b) {
  Pair<T> sum = exactSum(a.high, b.high);
  return orderedSum(sum.high, sum.low + (a.low + b.low));
}

template <class T> CHIP_INLINE Pair<T> operator*(Pair<T> a, T b) {
  Pair<T> product = exactProduct(a.high, b);
  return {product.high, mulAdd(a.low, b, product.low)};
}

template <class T> CHIP_INLINE Pair<T> operator*(Pair<T> a, Pair<T> b) {
  Pair<T> product = a * b.high;
  return {product.high, mulAdd(a.high, b.low, product.low)};
}

template <class T> CHIP_INLINE Pair<T> operator/(Pair<T> a, Pair<T> b) {
  T inverse = 1 / b.high, quotient = a.high * inverse;
  return {quotient, (mulAdd(-quotient, b.high, a.high) + mulAdd(-quotient, b.low, a.low)) * inverse};
}

} // namespace chip::math
