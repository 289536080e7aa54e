#pragma once

#include "math/Pair.h"
#include "math/Polynomials.h"
#include "math/Wide.h"

namespace chip::math {

/// quarters * pi / 2 + rest, where the rest is at most about pi / 4.
template <class T> struct Angle {
  int quarters;
  Pair<T> rest;
};

/// A chain of selects, because library code has no constant data.
template <int Count, uint64_t First, uint64_t... Rest> CHIP_INLINE uint64_t pick(int index) {
  if constexpr (Count == 1)
    return First;
  else
    return index <= 0 ? First : pick<Count - 1, Rest...>(index - 1);
}

/// Word `index` of 2 / pi, counted from 64 zeros before the point.
template <class T> CHIP_INLINE uint64_t wordOfTwoOverPi(int index) {
  return pick<isFloat<T> ? 6 : 20, 0, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
              0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
              0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
              0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab>(
      index);
}

/// Payne and Hanek's reduction: multiplies by only those 192 bits of 2 / pi that affect the angle.
template <class T> CHIP_INLINE Angle<T> reduceLarge(T x) {
  Bits<T> bits = bitsOf(absolute(x)), hidden = Bits<T>(1) << fractionBits<T>;
  uint64_t significand = (bits & (hidden - 1)) | hidden;
  int start = static_cast<int>(bits >> fractionBits<T>) - bias<T> - fractionBits<T> + 62;
  Wide turns{0, 0};
  uint64_t carry = 0, later = 0;
#pragma nounroll
  for (int word = 3; word >= 0; word--) {
    uint64_t current = wordOfTwoOverPi<T>((start >> 6) + word);
    uint64_t window = word == 3 ? 0 : upperAfterShift({current, later}, start & 63);
    Wide product = wideProduct(significand, window) + Wide{0, carry};
    turns = {product.low, turns.high};
    carry = product.high;
    later = current;
  }
  int quarters = static_cast<int>((turns.high + (uint64_t{1} << 61)) >> 62);
  Wide rest{upperAfterShift(turns, 2), turns.low << 2};
  bool negative = rest.high >> 63;
  rest = negative ? Wide{0, 0} - rest : rest;
  int zeros = __builtin_clzll(rest.high | 1);
  uint64_t top = upperAfterShift(rest, zeros), lowBits = top & (~uint64_t{0} >> (fractionBits<T> + 1));
  Pair<T> angle = Pair<T>{static_cast<T>(top - lowBits), static_cast<T>(lowBits)} * halfPi<T>;
  angle = orderedSum(angle.high, angle.low);
  T unit = absolute(x) < infinity<T> ? withSign(powerOfTwo<T>(-64 - zeros), negative ? -x : x) : notANumber<T>;
  return {x < 0 ? -quarters : quarters, {angle.high * unit, angle.low * unit}};
}

/// Cody and Waite's reduction, with pi / 2 in three parts.
template <class T> CHIP_INLINE Angle<T> reduceSmall(T x) {
  constexpr T thirdPart = static_cast<T>(isFloat<T> ? -0x1.ee59dap-50 : -1.4973849048591698e-33);
  Rounded<T> n = roundProduct(x, twoOverPi<T>.high);
  T first = mulAdd(-n.value, halfPi<T>.high, x), second = mulAdd(-n.value, halfPi<T>.low, first);
  T third = mulAdd(-n.value, thirdPart, second);
  return {n.integer,
          {third, mulAdd(-n.value, halfPi<T>.low, first - second) + mulAdd(-n.value, thirdPart, second - third)}};
}

template <class T> CHIP_INLINE Angle<T> reduce(T x) {
  Angle<T> angle = reduceSmall(x);
  if (__builtin_expect(absolute(x) > T(isFloat<T> ? 1e5 : 1e9), 0))
    angle = reduceLarge(x);
  return angle;
}

/// The sine of quarters * pi / 2 + r, for r near zero.
template <class T> CHIP_INLINE T sineNear(int quarters, T r) {
  T z = r * r, result = quarters & 1 ? mulAdd(z, cosTail(z), T(1)) : withSign(mulAdd(r * z, sinTail(z), r), r);
  return fromBits<T>(bitsOf(result) ^ Bits<T>(quarters & 2) << (8 * sizeof(T) - 2));
}

template <class T> CHIP_INLINE Pair<T> preciseSine(Pair<T> r) {
  T z = r.high * r.high;
  return orderedSum(r.high, mulAdd(r.high * z, sinTail(z), mulAdd(r.low, z / -2, r.low)));
}

template <class T> CHIP_INLINE Pair<T> preciseCosine(Pair<T> r) {
  Pair<T> z = r * r, drop = z * cosTail(z.high), sum = orderedSum(T(1), drop.high);
  return {sum.high, sum.low + drop.low};
}

/// sin(pi * x + quarters * pi / 2)
template <class T> CHIP_INLINE T sineOfHalfTurns(T x, int quarters = 0) {
  T inTurn = x - 2 * wholePart(x / 2);
  Rounded<T> n = roundProduct(inTurn, T(2));
  Pair<T> r = pi<T> * mulAdd(n.value, T(-0.5), inTurn);
  quarters += n.integer;
  T result = rounded(quarters & 1 ? preciseCosine(r) : preciseSine(r));
  return quarters & 2 ? -result : result;
}

} // namespace chip::math
