// What the runtime tells device code about a texture or a surface. A texture or surface object is the device address
// of one of these; for a mipmapped array, of one for each level in a row. The layout is part of the fat binary format.
#pragma once

// The values are those of the host API's enumerations.
enum __chip_channel_kind { __CHIP_CHANNEL_SIGNED, __CHIP_CHANNEL_UNSIGNED, __CHIP_CHANNEL_FLOAT };
enum __chip_address_mode { __CHIP_ADDRESS_WRAP, __CHIP_ADDRESS_CLAMP, __CHIP_ADDRESS_MIRROR, __CHIP_ADDRESS_BORDER };
enum __chip_boundary_mode { __CHIP_BOUNDARY_ZERO, __CHIP_BOUNDARY_CLAMP, __CHIP_BOUNDARY_TRAP };

/// The settings as the program gave them: device code applies the rules that combine them.
struct __chip_texture_descriptor {
  /// Texel (x, y, z) is at texels + z * slice_pitch + y * row_pitch + x * channels * channel_bytes.
  void *texels;
  unsigned long long row_pitch, slice_pitch;
  /// In texels, and at least 1. Layers count as depth, also in one dimension, and so do the six faces of a cubemap.
  unsigned width, height, depth;
  /// 1, 2 or 4 channels of 1, 2 or 4 bytes.
  unsigned char channels, channel_bytes, channel_kind;
  unsigned char normalized_read;
  unsigned char address_modes[3];
  unsigned char normalized_coordinates;
  unsigned char linear_filter, srgb;
  /// 1 without mipmaps.
  unsigned char levels;
  unsigned char linear_level_filter;
  float border[4];
  float level_bias, min_level, max_level;
};
