// What the dialects' 8-bit floating-point types and conversion functions are made of.
#pragma once

#include "../vector_traits.h"
#include "byte_formats.h"

#include <cuda/cuda_bf16.h>

#include <type_traits>

extern "C++" {
namespace __chip {

/// A number as the float or double that it is rounded from. An integer that no float holds is out of range anyway.
template <class T, class = typename enable_if<std::is_arithmetic<T>::value>::type>
__CHIP_HOST_DEVICE float as_real(T value) {
  return float(value);
}
__CHIP_HOST_DEVICE double as_real(double value) { return value; }
__CHIP_HOST_DEVICE float as_real(__half_raw value) { return half_bits::widen(value.x); }
__CHIP_HOST_DEVICE float as_real(__nv_bfloat16_raw value) { return bfloat16_bits::widen(value.x); }
__CHIP_HOST_DEVICE float as_real(__half value) { return __half2float(value); }
__CHIP_HOST_DEVICE float as_real(__nv_bfloat16 value) { return __bfloat162float(value); }

template <class Pair> struct pair_traits {};
#define __CHIP_PAIR(Pair, Part)                                                                                        \
  template <> struct pair_traits<Pair> {                                                                               \
    typedef Part part;                                                                                                 \
  };
__CHIP_PAIR(float2, float)
__CHIP_PAIR(double2, double)
__CHIP_PAIR(__half2, __half_raw)
__CHIP_PAIR(__half2_raw, __half_raw)
__CHIP_PAIR(__nv_bfloat162, __nv_bfloat16_raw)
__CHIP_PAIR(__nv_bfloat162_raw, __nv_bfloat16_raw)
#undef __CHIP_PAIR

/// Applies `narrow` to both numbers, and puts the first one's byte lowest.
template <class Pair, class Narrow> __CHIP_HOST_DEVICE bits16 narrow_pair(const Pair &pair, Narrow narrow) {
  typename pair_traits<Pair>::part parts[2];
  __builtin_memcpy(parts, (const void *)&pair, sizeof parts);
  return bits16(narrow(parts[0]) | narrow(parts[1]) << 8);
}

template <class Format> struct saturating {
  template <class T> __CHIP_HOST_DEVICE unsigned char operator()(T value) const {
    return Format::nearest(as_real(value), true);
  }
};

template <class Format> struct byte_float {
  unsigned char __x;

  byte_float() = default;
  template <class T, class = decltype(as_real(T()))>
  __CHIP_HOST_DEVICE explicit byte_float(T value) : __x(saturating<Format>()(value)) {}

  __CHIP_HOST_DEVICE explicit operator bool() const { return Format::widen(__x) != 0; }
  template <class T, class = typename enable_if<std::is_integral<T>::value>::type>
  __CHIP_HOST_DEVICE explicit operator T() const {
    return to_integer<T>(Format::widen(__x), round_rz);
  }
};

template <class Format> struct byte_float2 {
  unsigned short __x;

  byte_float2() = default;
  template <class Pair, class = typename pair_traits<Pair>::part>
  __CHIP_HOST_DEVICE explicit byte_float2(Pair pair) : __x(narrow_pair(pair, saturating<Format>())) {}

protected:
  __CHIP_HOST_DEVICE float2 widened() const { return {Format::widen(__x & 0xff), Format::widen(__x >> 8)}; }
};

template <class Format> struct byte_float4 {
  unsigned __x;

  byte_float4() = default;
  template <class Pair, class = typename pair_traits<Pair>::part>
  __CHIP_HOST_DEVICE explicit byte_float4(Pair low, Pair high)
      : __x(byte_float2<Format>(low).__x | unsigned(byte_float2<Format>(high).__x) << 16) {}
  __CHIP_HOST_DEVICE explicit byte_float4(float4 all) : byte_float4(float2{all.x, all.y}, float2{all.z, all.w}) {}
  __CHIP_HOST_DEVICE explicit byte_float4(double4 all) : byte_float4(double2{all.x, all.y}, double2{all.z, all.w}) {}

protected:
  __CHIP_HOST_DEVICE float4 widened() const {
    return {Format::widen(__x & 0xff), Format::widen(__x >> 8 & 0xff), Format::widen(__x >> 16 & 0xff),
            Format::widen((unsigned char)(__x >> 24))};
  }
};

} // namespace __chip
}

/// The types of two and of four numbers. `keyword` is `explicit`, or nothing.
#define __CHIP_BYTE_FLOAT_VECTORS(prefix, format, keyword)                                                             \
  struct prefix##_fp8x2_##format : __chip::byte_float2<__chip::format##_format> {                                      \
    using byte_float2::byte_float2;                                                                                    \
    __CHIP_HOST_DEVICE keyword operator float2() const { return widened(); }                                           \
    __CHIP_HOST_DEVICE keyword operator __half2() const { return __float22half2_rn(widened()); }                       \
  };                                                                                                                   \
  struct prefix##_fp8x4_##format : __chip::byte_float4<__chip::format##_format> {                                      \
    using byte_float4::byte_float4;                                                                                    \
    __CHIP_HOST_DEVICE keyword operator float4() const { return widened(); }                                           \
  };

/// The conversion functions. The dialect has defined prefix_saturation_t and prefix_fp8_interpretation_t, and
/// __chip::narrow_byte and __chip::widen_byte for them.
#define __CHIP_BYTE_FLOAT_FUNCTIONS(prefix)                                                                            \
  typedef unsigned char prefix##_fp8_storage_t;                                                                        \
  typedef unsigned short prefix##_fp8x2_storage_t;                                                                     \
  typedef unsigned prefix##_fp8x4_storage_t;                                                                           \
  __CHIP_TO_BYTES(prefix, float, float, float2)                                                                        \
  __CHIP_TO_BYTES(prefix, double, double, double2)                                                                     \
  __CHIP_TO_BYTES(prefix, halfraw, __half_raw, __half2_raw)                                                            \
  __CHIP_TO_BYTES(prefix, bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw)                                          \
  __CHIP_HOST_DEVICE __half_raw prefix##_cvt_fp8_to_halfraw(unsigned char code,                                        \
                                                            prefix##_fp8_interpretation_t format) {                    \
    return __float2half(__chip::widen_byte(code, format));                                                             \
  }                                                                                                                    \
  __CHIP_HOST_DEVICE __half2_raw prefix##_cvt_fp8x2_to_halfraw2(unsigned short codes,                                  \
                                                                prefix##_fp8_interpretation_t format) {                \
    return __floats2half2_rn(__chip::widen_byte(codes & 0xff, format), __chip::widen_byte(codes >> 8, format));        \
  }
#define __CHIP_TO_BYTES(prefix, name, T, Pair)                                                                         \
  __CHIP_HOST_DEVICE unsigned char prefix##_cvt_##name##_to_fp8(T value, prefix##_saturation_t saturate,               \
                                                                prefix##_fp8_interpretation_t format) {                \
    return __chip::narrow_byte(__chip::as_real(value), saturate, format);                                              \
  }                                                                                                                    \
  __CHIP_HOST_DEVICE unsigned short prefix##_cvt_##name##2_to_fp8x2(Pair pair, prefix##_saturation_t saturate,         \
                                                                    prefix##_fp8_interpretation_t format) {            \
    return __chip::narrow_pair(pair, [=](T part) { return prefix##_cvt_##name##_to_fp8(part, saturate, format); });    \
  }
