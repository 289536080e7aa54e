// Texture sampling with the addresses, weights and roundings of NVIDIA's hardware. Everything is inlined, so that the
// query's constants fold and the channels that a fetch does not return cost nothing.
#include "chip/device/textures.h"
#include "Primitives.h"
#include "chip/narrow/formats.h"

#define INLINE __attribute__((always_inline)) inline

CHIP_EXPORT __attribute__((const)) float __chip_log2f(float);

namespace {

using Texture = __chip_texture_descriptor;
using Query = __chip_texture_query;
using namespace __chip;

/// Positions between texels, and so the weights, have eight fractional bits.
constexpr int one = 256;

template <class T> INLINE T limit(T value, T low, T high) {
  return __builtin_elementwise_min(__builtin_elementwise_max(value, low), high);
}

/// The two neighbouring texels along one axis, and the weight of the second.
struct Axis {
  int first, second, weight;
  bool firstOutside, secondOutside;
};

/// In texels, with nine fractional bits. Wrapped and mirrored coordinates are within their first period.
INLINE int position(float at, int size, bool normalized, bool wraps, bool mirrors) {
  if (!normalized)
    return limit(int(__builtin_floorf(at * 2 * one)), -4 * one, (size + 2) * 2 * one);
  constexpr int whole = 1 << 24;
  int fraction = int(__builtin_floorf((wraps || mirrors ? at - 2 * __builtin_truncf(at / 2) : at) * whole));
  fraction = wraps ? fraction & (whole - 1) : mirrors ? fraction & (2 * whole - 1) : limit(fraction, -whole, 2 * whole);
  // The hardware keeps 21 bits, which serve 8192 texels.
  return int(static_cast<long long>(size <= 8192 ? fraction & ~7 : fraction) * size >> 15);
}

INLINE Axis locate(float at, int size, int mode, bool normalized, bool between) {
  bool wraps = normalized && mode == __CHIP_ADDRESS_WRAP, mirrors = normalized && mode == __CHIP_ADDRESS_MIRROR;
  int fixed = (position(at, size, normalized, wraps, mirrors) + (between ? 1 - one : 0)) >> 1, index = fixed >> 8;
  auto fold = [=](int i) {
    int beyond = wraps ? i - size : mirrors ? 2 * size - 1 - i : i;
    return limit(i >= size ? beyond : i < 0 && wraps ? size - 1 : i, 0, size - 1);
  };
  auto outside = [=](unsigned i) { return mode == __CHIP_ADDRESS_BORDER && i >= unsigned(size); };
  bool clamped = !wraps && !mirrors && mode != __CHIP_ADDRESS_BORDER && unsigned(index) >= unsigned(size - 1);
  return {fold(index), fold(index + 1), between && !clamped ? fixed & (one - 1) : 0, outside(index),
          outside(index + 1)};
}

struct Texel {
  unsigned channel[4];
};

/// The texels around a point. Bits 0 to 2 of a corner's number choose the second neighbour along x, y and z.
struct Footprint {
  const Texture &texture;
  Axis x, y, z;

  INLINE bool outside(int corner) const {
    return (corner & 1 ? x.secondOutside : x.firstOutside) | (corner & 2 ? y.secondOutside : y.firstOutside) |
           (corner & 4 ? z.secondOutside : z.firstOutside);
  }

  template <class T> INLINE T read(int corner, unsigned channel) const {
    const char *row = static_cast<const char *>(texture.texels) +
                      unsigned(corner & 4 ? z.second : z.first) * texture.slice_pitch +
                      unsigned(corner & 2 ? y.second : y.first) * texture.row_pitch;
    return reinterpret_cast<const T *>(
        row)[unsigned(corner & 1 ? x.second : x.first) * texture.channels + (channel & (texture.channels - 1))];
  }

  /// The whole is split along z, then x, then y, and each share is rounded.
  INLINE float weight(int corner) const {
    int share = corner & 4 ? z.weight : one - z.weight, part = (share * x.weight + one / 2) >> 8;
    share = corner & 1 ? part : share - part;
    part = (share * y.weight + one / 2 - !(corner & 1)) >> 8;
    return float(corner & 2 ? part : share - part) * (1.0f / one);
  }

  INLINE unsigned word(int corner, int channel) const {
    unsigned inside = read<unsigned>(corner, channel), border = bit_cast<unsigned>(texture.border[channel]);
    return outside(corner) ? border : inside;
  }
};

INLINE float accumulate(float sum, float weight, float value) {
  return weight == 0 ? sum : __builtin_fmaf(weight, value, sum);
}

/// A correctly rounded quotient for the divisors used here, without a division.
INLINE float divide(float value, float divisor, float inverse) {
  float guess = value * inverse;
  return __builtin_fmaf(__builtin_fmaf(-guess, divisor, value), inverse, guess);
}

/// From 0 to 255 on both sides. A cubic in the square root stands for the power of 0.4, within 0.1%.
INLINE float fromSrgb(float level) {
  float base = level * (1 / (255 * 1.055f)) + 0.055f / 1.055f, root = __builtin_sqrtf(base);
  return level < 11 ? level * (1 / 12.92f)
                    : 255 * base * base * (0.0560349f + root * (1.1744957f + root * (-0.3212330f + root * 0.0907024f)));
}

/// Channels of 8 or 16 bits, as the floats that are filtered: integers keep their own scale until the end.
struct NarrowFormat {
  const Texture &texture;
  bool isHalf = texture.channel_kind == __CHIP_CHANNEL_FLOAT, isSigned = texture.channel_kind == __CHIP_CHANNEL_SIGNED;
  bool isByte = texture.channel_bytes == 1;

  INLINE float level(unsigned bits, int channel) const {
    unsigned sign = isSigned ? (isByte ? 0x80 : 0x8000) : 0;
    float value = isHalf ? half_bits::widen(bits16(bits)) : float(int((bits ^ sign) - sign));
    return texture.srgb && channel < 3 && isByte && !isSigned && texture.normalized_read ? fromSrgb(value) : value;
  }

  INLINE float border(int channel) const {
    float value = texture.border[channel], top = isByte ? (isSigned ? 127 : 255) : (isSigned ? 32767 : 65535);
    if (isHalf)
      return bit_cast<float>(bit_cast<unsigned>(value) & ~0x1fffu);
    return texture.normalized_read ? __builtin_rintf(limit(value, isSigned ? -1.0f : 0.0f, 1.0f) * top) : value;
  }

  INLINE unsigned finish(float sum, bool filtered) const {
    if (isHalf) {
      // Ties go away from zero.
      float nudged = bit_cast<float>(bit_cast<unsigned>(sum) | (sum != 0 && __builtin_isfinite(sum)));
      return bit_cast<unsigned>(half_bits::widen(half_bits::nearest(nudged)));
    }
    if (!texture.normalized_read)
      return int(sum);
    // Filters give 16 bits.
    bool keepsByte = isByte && isSigned && !filtered;
    float scale = !isByte || keepsByte ? 1 : isSigned ? 32767.0f / 127 : 257;
    float top = keepsByte ? 127 : isSigned ? 32767 : 65535;
    float inverse = keepsByte ? 1.0f / 127 : isSigned ? 1.0f / 32767 : 1.0f / 65535;
    return bit_cast<unsigned>(__builtin_fmaxf(divide(__builtin_floorf(sum * scale + 0.5f), top, inverse), -1));
  }
};

#define EACH_CHANNEL _Pragma("unroll") for (int channel = 0; channel < 4; channel++)

/// Blends `corners` texels, or gives the first as it is.
INLINE Texel blend(const Footprint &around, int corners, bool filtered) {
  const Texture &texture = around.texture;
  Texel texel;
  float sums[] = {-0.0f, -0.0f, -0.0f, -0.0f};
  if (texture.channel_bytes < 4) {
    NarrowFormat format{texture};
#pragma nounroll
    for (int corner = 0; corner < (filtered ? corners : 1); corner++)
      EACH_CHANNEL {
        unsigned bits =
            format.isByte ? around.read<unsigned char>(corner, channel) : around.read<bits16>(corner, channel);
        float level = format.level(bits, channel), border = format.border(channel);
        sums[channel] = accumulate(sums[channel], around.weight(corner), around.outside(corner) ? border : level);
      }
    EACH_CHANNEL texel.channel[channel] = format.finish(sums[channel], filtered);
  } else if (filtered) {
#pragma unroll
    for (int corner = 0; corner < 8; corner++)
      if (corner < corners)
        EACH_CHANNEL sums[channel] =
            accumulate(sums[channel], around.weight(corner), bit_cast<float>(around.word(corner, channel)));
    EACH_CHANNEL texel.channel[channel] = bit_cast<unsigned>(sums[channel]);
  } else {
    EACH_CHANNEL texel.channel[channel] = around.word(0, channel);
  }
  EACH_CHANNEL texel.channel[channel] = channel == 0 || channel < texture.channels ? texel.channel[channel] : 0;
  return texel;
}

INLINE Axis only(int index, bool outside = false) { return {index, index, 0, outside, outside}; }
INLINE Axis oneOf(const Axis &axis, bool second) {
  return second ? only(axis.second, axis.secondOutside) : only(axis.first, axis.firstOutside);
}

/// One channel of four texels, anticlockwise from the lower left.
INLINE Texel gather(const Footprint &around, int wanted) {
  Texel texel;
  EACH_CHANNEL {
    Texel whole =
        blend({around.texture, oneOf(around.x, channel == 1 || channel == 2), oneOf(around.y, channel < 2), around.z},
              1, false);
    texel.channel[channel] = wanted == 0   ? whole.channel[0]
                             : wanted == 1 ? whole.channel[1]
                             : wanted == 2 ? whole.channel[2]
                                           : whole.channel[3];
  }
  return texel;
}

/// Where a direction meets the cube: a place on a face, and the distance of that face.
struct OnCube {
  float s, t, distance;
  int face;
};

INLINE OnCube project(const float *direction) {
  float x = direction[0], y = direction[1], z = direction[2];
  float alongX = __builtin_fabsf(x), alongY = __builtin_fabsf(y), alongZ = __builtin_fabsf(z);
  if (alongZ >= alongX && alongZ >= alongY)
    return {z < 0 ? -x : x, -y, alongZ, 4 + (z < 0)};
  if (alongY >= alongX)
    return {x, y < 0 ? -z : z, alongY, 2 + (y < 0)};
  return {x < 0 ? z : -z, -y, alongX, x < 0};
}

INLINE Texel sampleLevel(const Texture &texture, const Query &query) {
  bool cube = query.shape == Query::cubemap, normalized = cube || texture.normalized_coordinates || texture.levels > 1;
  bool between = query.gather || texture.linear_filter;
  int dimensions = cube ? 2 : query.shape;
  float at[] = {query.at[0], query.at[1], query.at[2]};
  int slice = int(__builtin_elementwise_min(unsigned(query.layer), texture.depth / (cube ? 6 : 1) - 1));
  if (cube) {
    OnCube hit = project(query.at);
    at[0] = hit.s / hit.distance * 0.5f + 0.5f, at[1] = hit.t / hit.distance * 0.5f + 0.5f;
    slice = slice * 6 + hit.face;
  }
  auto along = [&](int axis, unsigned size, int otherwise) __attribute__((always_inline)) {
    return axis < dimensions ? locate(at[axis], int(size), texture.address_modes[axis], normalized, between)
                             : only(otherwise);
  };
  Footprint around{texture, along(0, texture.width, 0), along(1, texture.height, 0), along(2, texture.depth, slice)};
  return query.gather ? gather(around, query.gather - 1) : blend(around, 1 << dimensions, between);
}

INLINE Texel fetch(const Texture &texture, unsigned index) {
  bool inside = index < texture.width;
  Texel texel = blend({texture, only(inside ? int(index) : 0), only(0), only(0)}, 1, false);
  EACH_CHANNEL texel.channel[channel] = inside ? texel.channel[channel] : 0;
  return texel;
}

INLINE float levelOfDetail(const Texture &texture, const Query &query) {
  if (query.level_from == Query::given_level)
    return query.level;
  bool cube = query.shape == Query::cubemap;
  float scale = cube ? 0.5f / project(query.at).distance : 1;
  auto squaredLength = [&](const float *gradient) {
    float x = gradient[0] * float(texture.width), y = gradient[1] * float(texture.height);
    float z = gradient[2] * float(cube ? texture.width : texture.depth);
    return (x * x + y * y + z * z) * scale * scale;
  };
  return __chip_log2f(__builtin_fmaxf(squaredLength(query.dx), squaredLength(query.dy))) / 2;
}

INLINE Texel sampleMipmap(const Texture *levels, const Query &query) {
  float wanted = limit(levelOfDetail(*levels, query) + levels->level_bias, levels->min_level, levels->max_level);
  int fixed = limit(int(wanted * one), 0, (levels->levels - 1) * one);
  if (!levels->linear_level_filter)
    fixed = (fixed + one / 2) & -one;
  Texel texel{};
  for (int level = fixed / one; level * one < fixed + one; level++) {
    Texel next = sampleLevel(levels[level], query);
    float share = float(fixed % one) / one;
    EACH_CHANNEL texel.channel[channel] =
        level == fixed / one
            ? next.channel[channel]
            : bit_cast<unsigned>(__builtin_fmaf(share, bit_cast<float>(next.channel[channel]),
                                                (1 - share) * bit_cast<float>(texel.channel[channel])));
  }
  return texel;
}

} // namespace

#define ENTRY(name, texel)                                                                                             \
  CHIP_EXPORT __attribute__((always_inline)) void name(const Texture *texture, const Query *query,                     \
                                                       unsigned *channels) {                                           \
    *reinterpret_cast<Texel *>(channels) = texel;                                                                      \
  }
ENTRY(__chip_texture_fetch, fetch(*texture, query->layer))
ENTRY(__chip_texture_sample, sampleLevel(*texture, *query))
ENTRY(__chip_texture_mipmap, sampleMipmap(texture, *query))
