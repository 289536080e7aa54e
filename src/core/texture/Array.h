// Arrays are plain device memory with no padding, since textures are sampled in software.
#pragma once

#include "core/Command.h"
#include "core/Memory.h"

namespace chip::texture {

/// The limits that devices report. Sampling itself needs only 32-bit coordinates.
constexpr size_t maxWidth = 131072, maxHeight = 65536, max3DSize = 16384, maxLayeredSize = 32768, maxLayers = 2048;
constexpr size_t maxLinearTexels = size_t{1} << 28, maxPitch = 2097120;
/// Allocations are aligned to the first, and pitches from the API to the second.
constexpr size_t baseAlignment = 256, pitchAlignment = 32;

struct TexelFormat {
  /// The numbers are the API's.
  enum Kind { Signed, Unsigned, Float };
  Kind kind = Unsigned;
  uint32_t channels = 1, channelBytes = 1;

  size_t bytes() const { return size_t{channels} * channelBytes; }
};

/// In texels. A height or depth of 0 means that there is no such dimension.
struct ArrayShape {
  /// The numbers are the API's.
  enum Flag : unsigned { Layered = 1, Surface = 2, Cubemap = 4, Gather = 8 };
  size_t width = 0, height = 0, depth = 0;
  unsigned flags = 0;
};

/// A position in memory, and the distances to the next row and slice.
struct Corner {
  std::byte *address;
  Pitch pitch;
};

class Array {
public:
  /// Throws InvalidValue for a shape that CUDA refuses.
  Array(Device &device, TexelFormat format, ArrayShape shape);

  Device &device() const { return owner; }
  TexelFormat format() const { return texel; }
  const ArrayShape &shape() const { return size; }
  std::byte *data() const { return buffer.data(); }
  Extent extent() const;
  Pitch pitch() const;
  /// Throws InvalidValue unless `box` fits there.
  Corner corner(size_t xBytes, size_t y, size_t z, const Extent &box) const;
  /// The same, for `bytes` that continue from row to row.
  Corner run(size_t xBytes, size_t y, size_t bytes) const;

  /// Owned by a mipmapped array.
  bool isLevel = false;

private:
  Device &owner;
  TexelFormat texel;
  ArrayShape size;
  Buffer buffer;
};

/// Each level is half the one before it, and has a handle in Handles<Array>.
class MipmappedArray {
public:
  /// `count` is clamped to the levels that the shape has.
  MipmappedArray(Device &device, TexelFormat format, ArrayShape shape, unsigned count);
  MipmappedArray(const MipmappedArray &) = delete;
  ~MipmappedArray();

  const std::vector<std::shared_ptr<Array>> &levels() const { return arrays; }
  void *levelHandle(unsigned level) const;

private:
  std::vector<std::shared_ptr<Array>> arrays;
  std::vector<void *> handles;
};

} // namespace chip::texture
