// IEEE 754 arithmetic on bit patterns, in any rounding mode, with integer operations alone.
#pragma once

#include "math/Float.h"
#include "math/Wide.h"

namespace chip::math {

enum class Rounding { Nearest, Down, Up, TowardZero };

/// significand * 2^(exponent - 63), with the top bit set, and the lowest set if anything was shifted out.
struct Unpacked {
  bool negative;
  int exponent;
  uint64_t significand;
};

CHIP_INLINE uint64_t shiftRightSticky(uint64_t value, int count) {
  count = count > 63 ? 63 : count;
  return value >> count | (value << 1 << (63 - count) != 0);
}

CHIP_INLINE Wide shiftRightSticky(Wide value, int count) {
  if (count >= 64)
    return {0, shiftRightSticky(value.high, count - 64) | (value.low != 0)};
  return {value.high >> count, value.high << 1 << (63 - count) | shiftRightSticky(value.low, count)};
}

/// From a value that is not zero.
CHIP_INLINE Unpacked normalize(bool negative, int exponent, Wide value) {
  if (value.high == 0)
    value = {value.low, 0}, exponent -= 64;
  int zeros = __builtin_clzll(value.high | 1);
  return {negative, exponent - zeros, upperAfterShift(value, zeros) | (value.low << zeros != 0)};
}

template <class T, Rounding Mode = Rounding::Nearest> struct Ieee {
  using Word = Bits<T>;
  static constexpr int fraction = fractionBits<T>, spare = 63 - fraction;
  static constexpr Word signBit = Word(1) << (8 * sizeof(T) - 1), hidden = Word(1) << fraction;
  static constexpr Word inf = signBit - hidden, quietNan = inf | hidden >> 1, one = Word(bias<T>) << fraction;

  static Word size(Word a) { return a & ~signBit; }
  static Word sign(bool negative) { return negative ? signBit : 0; }
  static bool isOrdinary(Word a) { return size(a) - 1 < inf - 1; }
  static Word cancelled() { return sign(Mode == Rounding::Down); }

  static Unpacked unpack(Word a) {
    int field = static_cast<int>(size(a) >> fraction);
    uint64_t significand = (a & (hidden - 1)) | (field ? hidden : 0);
    int zeros = __builtin_clzll(significand | 1);
    return {a >= signBit, (field ? field : 1) - bias<T> + spare - zeros, significand << zeros};
  }

  static Word pack(Unpacked value) {
    bool away = Mode == (value.negative ? Rounding::Down : Rounding::Up);
    if (value.exponent > bias<T>)
      return sign(value.negative) | (Mode == Rounding::Nearest || away ? inf : inf - 1);
    int field = value.exponent + bias<T> - 1;
    uint64_t significand = shiftRightSticky(value.significand, field < 0 ? -field : 0);
    uint64_t kept = significand >> spare, dropped = significand << (64 - spare);
    bool up = Mode == Rounding::Nearest ? (dropped | (kept & 1)) > uint64_t{1} << 63 : away && dropped;
    // The hidden bit, and any carry of the rounding, add to the exponent field.
    return sign(value.negative) | ((Word(field < 0 ? 0 : field) << fraction) + static_cast<Word>(kept) + up);
  }

  static Word add(Word a, Word b) {
    Word large = size(a) < size(b) ? b : a, small = a ^ b ^ large;
    if (size(large) >= inf)
      return size(large) > inf || (a ^ b) == signBit ? quietNan : large;
    if ((a ^ b) == signBit)
      return cancelled();
    if (size(small) == 0)
      return large;
    Unpacked x = unpack(large), y = unpack(small);
    uint64_t aligned = shiftRightSticky(y.significand, x.exponent - y.exponent + 1);
    uint64_t sum = (x.significand >> 1) + (x.negative == y.negative ? aligned : -aligned);
    return pack(normalize(x.negative, x.exponent + 1, {sum, 0}));
  }

  /// The product where a factor is zero, infinite or not a number.
  static Word specialProduct(Word a, Word b) {
    Word large = size(a) < size(b) ? size(b) : size(a), small = size(a) ^ size(b) ^ large;
    if (large > inf || (large == inf && small == 0))
      return quietNan;
    return ((a ^ b) & signBit) | (small ? inf : 0);
  }

  static Word multiply(Word a, Word b) {
    if (!isOrdinary(a) || !isOrdinary(b))
      return specialProduct(a, b);
    Unpacked x = unpack(a), y = unpack(b);
    Wide product = wideProduct(x.significand, y.significand);
    return pack(normalize(x.negative != y.negative, x.exponent + y.exponent + 1, product));
  }

  static Word multiplyAdd(Word a, Word b, Word c) {
    if (!isOrdinary(a) || !isOrdinary(b))
      return add(specialProduct(a, b), c);
    if (size(c) >= inf)
      return size(c) == inf ? c : quietNan;
    Unpacked x = unpack(a), y = unpack(b), z = unpack(c);
    // Both terms leave two bits free, for a carry and a sign.
    int productExponent = x.exponent + y.exponent + 3, addendExponent = size(c) ? z.exponent + 2 : productExponent;
    int exponent = productExponent > addendExponent ? productExponent : addendExponent;
    Wide product = shiftRightSticky(wideProduct(x.significand >> 2, y.significand), exponent - productExponent);
    Wide addend = shiftRightSticky({z.significand >> 2, 0}, exponent - addendExponent);
    bool negative = x.negative != y.negative;
    Wide sum = negative == z.negative ? product + addend : product - addend;
    if (sum.high >> 63)
      sum = Wide{0, 0} - sum, negative = !negative;
    return sum.high | sum.low ? pack(normalize(negative, exponent, sum)) : cancelled();
  }

  static Word divide(Word a, Word b) {
    if (!isOrdinary(a) || !isOrdinary(b))
      return specialProduct(a, size(b) == 0 || size(b) == inf ? b ^ inf : b);
    Unpacked x = unpack(a), y = unpack(b);
    uint64_t rest = x.significand >> 1, divisor = y.significand >> 1, quotient = 0;
    constexpr int digits = fraction + 3;
#pragma nounroll
    for (int digit = 0; digit < digits; digit++) {
      bool fits = rest >= divisor;
      quotient = 2 * quotient + fits;
      rest = 2 * (fits ? rest - divisor : rest);
    }
    return pack(normalize(x.negative != y.negative, x.exponent - y.exponent, {quotient << (64 - digits), rest != 0}));
  }

  static Word root(Word a) {
    if (!isOrdinary(a) || a >= signBit)
      return size(a) == 0 || a == inf ? a : quietNan;
    Unpacked x = unpack(a);
    uint64_t pending = x.significand >> (~x.exponent & 1), rest = 0, result = 0;
    constexpr int digits = fraction + 2;
#pragma nounroll
    for (int digit = 0; digit < digits; digit++) {
      rest = rest << 2 | pending >> 62;
      pending <<= 2;
      bool fits = rest > 4 * result;
      rest -= fits ? 4 * result + 1 : 0;
      result = 2 * result + fits;
    }
    return pack({false, x.exponent >> 1, result << (64 - digits) | (rest != 0)});
  }

  /// Rounds to a whole number; with `halvesAway`, as C's round does.
  static Word toWhole(Word a, bool halvesAway = false) {
    int fractionCount = fraction + bias<T> - static_cast<int>(size(a) >> fraction);
    if (fractionCount <= 0)
      return a;
    bool belowOne = size(a) < one;
    Word unit = belowOne ? one : Word(1) << fractionCount, half = belowOne ? one - hidden : unit / 2;
    Word dropped = belowOne ? size(a) : a & (unit - 1), kept = a - dropped;
    bool odd = !belowOne && ((kept | hidden) & unit);
    if (Mode == Rounding::Nearest)
      return dropped > half || (dropped == half && (odd || halvesAway)) ? kept + unit : kept;
    return dropped && Mode == (a >= signBit ? Rounding::Down : Rounding::Up) ? kept + unit : kept;
  }

  static Word fromInteger(bool negative, uint64_t size) { return size ? pack(normalize(negative, 63, {size, 0})) : 0; }

  template <class From> static Word convert(Bits<From> a) {
    using Source = Ieee<From>;
    if (Source::isOrdinary(a))
      return pack(Source::unpack(a));
    return sign(a >= Source::signBit) | (Source::size(a) == 0 ? 0 : Source::size(a) == Source::inf ? inf : quietNan);
  }
};

} // namespace chip::math
