// Half and bfloat16 numbers as bits: rounding to them, widening them, and arithmetic that rounds once.
#pragma once

#include "../device/bits.h"

extern "C++" {
namespace __chip {

typedef unsigned short bits16;

__CHIP_LIBRARY bits16 __chip_nearest_bfloat16(float value), __chip_fma_bfloat16(bits16 a, bits16 b, bits16 c);
__CHIP_LIBRARY unsigned __chip_fma_bfloat16_pairs(unsigned a, unsigned b, unsigned c);
__CHIP_LIBRARY bits16 __chip_extreme_number(bits16 a, bits16 b, int greater, int is_bfloat16);

/// a * b + c, where the product is exact, rounded to odd so that rounding again to 16 bits is like rounding once.
__CHIP_YIELDING __CHIP_HOST_DEVICE float fma_to_odd(float a, float b, float c) {
  float sum = __builtin_fmaf(a, b, c);
  float of_c = __builtin_fmaf(-a, b, sum), of_product = sum - of_c;
  float error = __builtin_fmaf(a, b, -of_product) + (c - of_c);
  unsigned bits = bit_cast<unsigned>(sum);
  bool inexact = (error < 0 || error > 0) && !__builtin_isinf(sum);
  return inexact ? bit_cast<float>((bits - ((error < 0) != (sum < 0))) | 1) : sum;
}

/// A float has over twice the digits of either format, so only a fused operation needs care.
template <class Self, class Format> class narrow_arithmetic : public Format {
  friend Self;
  narrow_arithmetic() = default;

public:
  template <class From> static __CHIP_HOST_DEVICE bits16 from(From value, rounding mode) {
    return bits16(Format::encode(exactly(value), mode));
  }
  static __CHIP_HOST_DEVICE bits16 fma(bits16 a, bits16 b, bits16 c) {
    return Self::nearest(fma_to_odd(Self::widen(a), Self::widen(b), Self::widen(c)));
  }
  static __CHIP_HOST_DEVICE unsigned fma2(unsigned a, unsigned b, unsigned c) {
    return fma(bits16(a), bits16(b), bits16(c)) | unsigned(fma(bits16(a >> 16), bits16(b >> 16), bits16(c >> 16)))
                                                      << 16;
  }
};

struct half_bits : narrow_arithmetic<half_bits, half_format> {
  static constexpr bits16 one = 0x3c00;
// The bitcode libraries are device code too. A host would call its compiler's library, which is slow.
#if defined(__CHIP_DEVICE_SIDE) || (defined(__NVPTX__) && !defined(__CHIP_KERNEL_LANGUAGE))
  typedef _Float16 pair __attribute__((ext_vector_type(2)));
  static __CHIP_HOST_DEVICE float widen(bits16 value) { return bit_cast<_Float16>(value); }
  static __CHIP_HOST_DEVICE bits16 nearest(float value) { return bit_cast<bits16>(_Float16(value)); }
  static __CHIP_HOST_DEVICE bits16 fma(bits16 a, bits16 b, bits16 c) {
    return bit_cast<bits16>(__builtin_fmaf16(bit_cast<_Float16>(a), bit_cast<_Float16>(b), bit_cast<_Float16>(c)));
  }
  static __CHIP_HOST_DEVICE unsigned fma2(unsigned a, unsigned b, unsigned c) {
    return bit_cast<unsigned>(__builtin_elementwise_fma(bit_cast<pair>(a), bit_cast<pair>(b), bit_cast<pair>(c)));
  }
#else
  static __CHIP_HOST_DEVICE float widen(bits16 value) {
    return bit_cast<float>(unsigned(float_format::encode(decode(value), round_rn)));
  }
  static __CHIP_HOST_DEVICE bits16 nearest(float value) { return from(value, round_rn); }
#endif
};

struct bfloat16_bits : narrow_arithmetic<bfloat16_bits, bfloat16_format> {
  static constexpr bits16 one = 0x3f80;
  static __CHIP_HOST_DEVICE float widen(bits16 value) { return bit_cast<float>(unsigned(value) << 16); }
#ifdef __CHIP_DEVICE_SIDE
  static __CHIP_HOST_DEVICE bits16 nearest(float value) { return __chip_nearest_bfloat16(value); }
  static __CHIP_HOST_DEVICE bits16 fma(bits16 a, bits16 b, bits16 c) { return __chip_fma_bfloat16(a, b, c); }
  static __CHIP_HOST_DEVICE unsigned fma2(unsigned a, unsigned b, unsigned c) {
    return __chip_fma_bfloat16_pairs(a, b, c);
  }
#else
  static __CHIP_HOST_DEVICE bits16 nearest(float value) {
    unsigned word = bit_cast<unsigned>(value);
    return bits16(__builtin_isnan(value) ? nan + 0 : (word + 0x7fff + (word >> 16 & 1)) >> 16);
  }
#endif
};

template <class Bits, class From> __CHIP_HOST_DEVICE bits16 narrow(From value, rounding mode) {
  // An integer that a float cannot hold is beyond a half's range too.
  bool through_float =
      __is_same(From, float) || sizeof(From) < 4 || (__is_same(Bits, half_bits) && !__is_same(From, double));
  return mode == round_rn && through_float ? Bits::nearest(float(value)) : Bits::from(value, mode);
}

/// Rounds and clamps. NaN gives 0, or the top bit alone in a 64-bit result, as on a GPU.
template <class To> __CHIP_HOST_DEVICE To to_integer(float value, rounding mode) {
  constexpr bool is_signed = To(-1) < To(1);
  constexpr To top = To(1ull << (8 * sizeof(To) - 1)), low = is_signed ? top : 0, high = To(~low);
  float whole = to_integral(value, mode);
  if (__builtin_isnan(whole))
    return sizeof(To) == 8 ? top : To(0);
  return whole <= float(low) ? low : whole >= float(high) ? high : To(whole);
}

/// The lesser or greater number, where -0 is below +0 and NaN stands for no value.
template <class Bits> __CHIP_HOST_DEVICE bits16 extreme(bits16 a, bits16 b, bool greater) {
#ifdef __CHIP_DEVICE_SIDE
  return __chip_extreme_number(a, b, greater, __is_same(Bits, bfloat16_bits));
#else
  bool no_a = (a & Bits::nan) > Bits::infinity, no_b = (b & Bits::nan) > Bits::infinity;
  int rank_a = a & Bits::sign ? ~(a & 0x7fff) : a, rank_b = b & Bits::sign ? ~(b & 0x7fff) : b;
  return no_a && no_b ? bits16(Bits::nan) : no_b || (!no_a && (rank_a > rank_b) == greater) ? a : b;
#endif
}

} // namespace __chip
}
