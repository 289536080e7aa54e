// The functions that clang calls to multiply and divide _Complex numbers.
#include "Primitives.h"

namespace {

template <class T> T magnitude(T value) { return __builtin_elementwise_abs(value); }

/// 1 for an infinity and 0 for anything else, with the value's sign.
template <class T> T direction(T value) {
  return __builtin_elementwise_copysign(T(__builtin_isinf(value) != 0), value);
}
template <class T> T zeroIfNan(T value) { return __builtin_isnan(value) ? T(0) : value; }
template <class T> bool isInfinite(T real, T imaginary) { return __builtin_isinf(real) || __builtin_isinf(imaginary); }
template <class T> constexpr T infinity = __builtin_inff();

/// Clang multiplies inline, and calls this when both parts came out as NaN: an infinite factor makes an infinity.
template <class T> auto multiply(T a, T b, T c, T d) {
  bool left = isInfinite(a, b), right = isInfinite(c, d);
  T scale = 1;
  if (left || right) {
    a = left ? direction(a) : zeroIfNan(a), b = left ? direction(b) : zeroIfNan(b);
    c = right ? direction(c) : zeroIfNan(c), d = right ? direction(d) : zeroIfNan(d);
    scale = infinity<T>;
  }
  return __builtin_complex(scale * (a * c - b * d), scale * (a * d + b * c));
}

/// Smith's method, which keeps the divisor's square from overflowing.
template <class T> auto divide(T a, T b, T c, T d) {
  if (c == 0 && d == 0)
    return __builtin_complex(a / c, b / c);
  if (isInfinite(c, d) && !isInfinite(a, b))
    return __builtin_complex(0 * (a * direction(c) + b * direction(d)), 0 * (b * direction(c) - a * direction(d)));
  bool steep = magnitude(c) < magnitude(d);
  T ratio = steep ? c / d : d / c, divisor = steep ? c * ratio + d : d * ratio + c;
  return __builtin_complex((steep ? a * ratio + b : b * ratio + a) / divisor,
                           (steep ? b * ratio - a : b - a * ratio) / divisor);
}

} // namespace

CHIP_EXPORT _Complex float __mulsc3(float a, float b, float c, float d) { return multiply(a, b, c, d); }
CHIP_EXPORT _Complex double __muldc3(double a, double b, double c, double d) { return multiply(a, b, c, d); }
CHIP_EXPORT _Complex float __divsc3(float a, float b, float c, float d) { return divide(a, b, c, d); }
CHIP_EXPORT _Complex double __divdc3(double a, double b, double c, double d) { return divide(a, b, c, d); }
