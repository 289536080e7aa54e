// Texture fetches, from objects and from references. bitcode/device samples them in software.
#pragma once

#include "../vector_traits.h"
#include "texture_descriptor.h"

/// What a fetch asks for. Each field but the coordinates is a constant at nearly every call.
struct __chip_texture_query {
  enum { cubemap = 4 };
  enum { first_level, given_level, by_gradients };

  /// The number of coordinates in `at`, or `cubemap`.
  int shape;
  float at[3];
  /// Or the index.
  int layer;
  /// One more than the channel to gather; 0 to sample.
  int gather;
  int level_from;
  float level, dx[3], dy[3];
};

// Each gives four channels, as floats or as extended integers.
#define __CHIP_SAMPLER(name)                                                                                           \
  __CHIP_LIBRARY void __chip_texture_##name(const __chip_texture_descriptor *, const __chip_texture_query *, unsigned *)
__CHIP_SAMPLER(fetch);
__CHIP_SAMPLER(sample);
__CHIP_SAMPLER(mipmap);
#undef __CHIP_SAMPLER

namespace __chip {

typedef __chip_texture_query query;

template <class T> __CHIP_DEVICE void set_channel(T &channel, unsigned bits) { channel = (T)bits; }
__CHIP_DEVICE void set_channel(float &channel, unsigned bits) { channel = __builtin_bit_cast(float, bits); }

template <class T, void Sampler(const __chip_texture_descriptor *, const query *, unsigned *)>
__CHIP_DEVICE T sample(unsigned long long texture, const query &what) {
  static_assert(__is_arithmetic(element_of<T>) && sizeof(element_of<T>) <= 4,
                "a texture gives integers of up to 32 bits, or floats");
  unsigned channels[4];
  Sampler((const __chip_texture_descriptor *)texture, &what, channels);
  T texel;
#pragma unroll
  for (int i = 0; i < vector_traits<T>::size; i++)
    set_channel(element(texel, i), channels[i]);
  return texel;
}

template <class T, int Size> struct texel_of : vector_of<T, Size> {};
template <class T> struct texel_of<T, 0> {
  typedef T type;
};
template <> struct texel_of<char, 4> : vector_of<signed char, 4> {};

/// What a texture reference gives: its own texel or that many floats, and four channels for a gather.
template <class Reference, bool Gathers, class T = typename Reference::__texel, bool = Reference::__normalized_read>
struct reference_texel : texel_of<element_of<T>, Gathers              ? 4
                                                 : __is_arithmetic(T) ? 0
                                                                      : vector_traits<T>::size> {};
template <class Reference, bool Gathers, class T>
struct reference_texel<Reference, Gathers, T, true> : texel_of<float, Gathers              ? 4
                                                                      : __is_arithmetic(T) ? 0
                                                                                           : vector_traits<T>::size> {};

} // namespace __chip

#define __CHIP_LIST(...) __VA_ARGS__
#define __CHIP_FETCH(name, how, gathers, parameters, ...)                                                              \
  template <class T> __CHIP_DEVICE T name(unsigned long long texture, __CHIP_LIST parameters) {                        \
    return __chip::sample<T, __chip_texture_##how>(texture, {__VA_ARGS__});                                            \
  }                                                                                                                    \
  template <class T> __CHIP_DEVICE void name(T *texel, unsigned long long texture, __CHIP_LIST parameters) {           \
    *texel = __chip::sample<T, __chip_texture_##how>(texture, {__VA_ARGS__});                                          \
  }                                                                                                                    \
  template <class = void, class Reference, class T = typename __chip::reference_texel<Reference, gathers>::type>       \
  __CHIP_DEVICE T name(const Reference &texture, __CHIP_LIST parameters) {                                             \
    return __chip::sample<T, __chip_texture_##how>(*(const unsigned long long *)&texture, {__VA_ARGS__});              \
  }
#define __CHIP_FETCHES(name, parameters, Gradient, gradients, ...)                                                     \
  __CHIP_FETCH(name, sample, false, parameters, __VA_ARGS__, 0, __chip::query::first_level, 0, {}, {})                 \
  __CHIP_FETCH(name##Lod, mipmap, false, (__CHIP_LIST parameters, float level), __VA_ARGS__, 0,                        \
               __chip::query::given_level, level, {}, {})                                                              \
  __CHIP_FETCH(name##Grad, mipmap, false, (__CHIP_LIST parameters, Gradient dx, Gradient dy), __VA_ARGS__, 0,          \
               __chip::query::by_gradients, 0, gradients(dx), gradients(dy))
// clang-format off
#define __CHIP_1D(d) {d}
#define __CHIP_2D(d) {d.x, d.y}
#define __CHIP_3D(d) {d.x, d.y, d.z}
__CHIP_FETCH(tex1Dfetch, fetch, false, (int index), 1, {}, index, 0, 0, 0, {}, {})
__CHIP_FETCH(tex2Dgather, sample, true, (float x, float y, int channel = 0), 2, {x, y}, 0, channel + 1, 0, 0, {}, {})
__CHIP_FETCHES(tex1D, (float x), float, __CHIP_1D, 1, {x}, 0)
__CHIP_FETCHES(tex2D, (float x, float y), float2, __CHIP_2D, 2, {x, y}, 0)
__CHIP_FETCHES(tex3D, (float x, float y, float z), float4, __CHIP_3D, 3, {x, y, z}, 0)
__CHIP_FETCHES(tex1DLayered, (float x, int layer), float, __CHIP_1D, 1, {x}, layer)
__CHIP_FETCHES(tex2DLayered, (float x, float y, int layer), float2, __CHIP_2D, 2, {x, y}, layer)
__CHIP_FETCHES(texCubemap, (float x, float y, float z), float4, __CHIP_3D, __chip::query::cubemap, {x, y, z}, 0)
__CHIP_FETCHES(texCubemapLayered, (float x, float y, float z, int layer), float4, __CHIP_3D, __chip::query::cubemap,
               {x, y, z}, layer)
// clang-format on
#undef __CHIP_3D
#undef __CHIP_2D
#undef __CHIP_1D
#undef __CHIP_FETCHES
#undef __CHIP_FETCH
#undef __CHIP_LIST
