// The circular functions and their inverses.
#include "math/Trigonometry.h"

namespace chip::math {

template <class T> CHIP_INLINE T sineOf(Angle<T> angle, int extraQuarters) {
  return sineNear(angle.quarters + extraQuarters, angle.rest.high);
}
template <class T> CHIP_INLINE T sine(T x) { return x == 0 ? x : sineOf(reduce(x), 0); }
template <class T> CHIP_INLINE T cosine(T x) { return sineOf(reduce(x), 1); }

template <class T> CHIP_INLINE T tangent(T x) {
  Angle<T> angle = reduce(x);
  Pair<T> sine = preciseSine(angle.rest), cosine = preciseCosine(angle.rest);
  bool odd = angle.quarters & 1;
  return x == 0 ? x : rounded((odd ? -cosine : sine) / (odd ? sine : cosine));
}

template <class T> CHIP_INLINE T sinePi(T x) {
  T result = sineOfHalfTurns(x);
  return result == 0 ? withSign(result, x) : result;
}
template <class T> CHIP_INLINE T cosinePi(T x) { return sineOfHalfTurns(x, 1) + 0; }

/// Up to this size the polynomial serves directly; above it, for the half angle from the pole.
template <class T> constexpr T arcSineLimit = T(0.57);

/// asin(x) below the limit, and acos(|x|) / 2 above it.
template <class T> CHIP_INLINE Pair<T> reducedArcSine(T x) {
  bool direct = absolute(x) < arcSineLimit<T>;
  T z = direct ? x * x : (1 - absolute(x)) / 2, s = direct ? x : squareRoot(z);
  return {s, s * z * asinTail(z)};
}

/// base - factor * angle, for a factor that is a power of two.
template <class T> CHIP_INLINE T subtractAngle(Pair<T> base, T factor, Pair<T> angle) {
  return mulAdd(-factor, angle.high, base.high) + mulAdd(-factor, angle.low, base.low);
}

template <class T> CHIP_INLINE T arcSine(T x) {
  Pair<T> angle = reducedArcSine(x);
  return withSign(absolute(x) < arcSineLimit<T> ? rounded(angle) : subtractAngle(halfPi<T>, T(2), angle), x);
}

template <class T> CHIP_INLINE T arcCosine(T x) {
  Pair<T> angle = reducedArcSine(x);
  if (absolute(x) < arcSineLimit<T>)
    return subtractAngle(halfPi<T>, T(1), angle);
  return x > 0 ? 2 * rounded(angle) : subtractAngle(pi<T>, T(2), angle);
}

/// atan(q), or its complement, for q in [0, 1].
template <class T> CHIP_INLINE T octantAngle(T q, bool complement) {
  T z = q * q, angle = mulAdd(q, z * atanTail(z), q);
  return complement ? halfPi<T>.high - (angle - halfPi<T>.low) : angle;
}

template <class T> CHIP_INLINE T arcTangent(T x) {
  T size = absolute(x);
  return withSign(octantAngle(size > 1 ? 1 / size : size, size > 1), x);
}

template <class T> CHIP_INLINE T arcTangent2(T y, T x) {
  T across = absolute(x), up = absolute(y);
  bool steep = up > across;
  T q = (steep ? across : up) / (steep ? up : across);
  T angle = octantAngle(up == across ? T(up != 0) : q, steep);
  return withSign(isNegative(x) ? pi<T>.high - (angle - pi<T>.low) : angle, y);
}

CHIP_EXPORT_1(sin, sine)
CHIP_EXPORT_1(cos, cosine)
CHIP_EXPORT_1(tan, tangent)
CHIP_EXPORT_1(sinpi, sinePi)
CHIP_EXPORT_1(cospi, cosinePi)
CHIP_EXPORT_1(asin, arcSine)
CHIP_EXPORT_1(acos, arcCosine)
CHIP_EXPORT_1(atan, arcTangent)
CHIP_EXPORT_2(atan2, arcTangent2)

/// Like the hardware's, these lose accuracy as x grows, but stay between -1 and 1.
CHIP_INLINE float fastSine(float x, int extraQuarters) {
  Angle<float> angle = reduceSmall(x);
  return sineNear(angle.quarters + extraQuarters, clamp(angle.rest.high, 0.8f));
}
CHIP_EXPORT float __chip_fast_sinf(float x) { return fastSine(x, 0); }
CHIP_EXPORT float __chip_fast_cosf(float x) { return fastSine(x, 1); }
CHIP_EXPORT float __chip_fast_tanf(float x) { return fastSine(x, 0) / fastSine(x, 1); }

} // namespace chip::math
