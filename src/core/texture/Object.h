// Texture and surface objects. The value of each is the device address of its descriptors.
#pragma once

#include "core/texture/Array.h"

#include <chip/device/texture_descriptor.h>

#include <any>

namespace chip::texture {

using Descriptor = __chip_texture_descriptor;

/// Texels that an object reads.
struct Image {
  Corner corner;
  TexelFormat format;
  size_t width, height = 1, depth = 1;
  /// Null for linear memory.
  std::shared_ptr<const Array> array;
};

Image imageOf(const std::shared_ptr<const Array> &array);
/// Throws InvalidValue unless it lies within one allocation.
Image imageInMemory(void *texels, TexelFormat format, size_t width, size_t height, size_t pitch);

class Object {
public:
  /// `sampling` is a descriptor without its image; `levels` has several images for a mipmapped array.
  static Object &create(Device &device, std::vector<Image> levels, Descriptor sampling);
  /// Throws InvalidValue.
  static Object &of(uint64_t value);
  /// Waits for the device first.
  static void destroy(uint64_t value);

  uint64_t value() const { return descriptors.address(); }

  /// What the API was given.
  std::any description;

private:
  friend void destroyAll(Device &device);
  Device *device = nullptr;
  std::vector<Image> levels;
  Buffer descriptors;
};

/// Destroys the objects and arrays of a device that is idle.
void destroyAll(Device &device);

} // namespace chip::texture
