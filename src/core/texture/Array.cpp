#include "core/texture/Array.h"

#include "core/HandleTable.h"

#include <algorithm>
#include <bit>

namespace chip::texture {

namespace {

void checkShape(const ArrayShape &shape) {
  auto [width, height, depth, flags] = shape;
  require(flags < 2 * ArrayShape::Gather, "the array's flags are unknown");
  require(width, "an array needs a width");
  bool layered = flags & ArrayShape::Layered, cubemap = flags & ArrayShape::Cubemap;
  if (flags & ArrayShape::Gather)
    require(height && !depth && !layered && !cubemap, "only a plain 2D array can be gathered from");
  if (cubemap)
    require(width == height && depth % 6 == 0 && (layered || depth == 6), "a cubemap has six square faces");

  bool fits = false;
  if (layered || cubemap)
    fits = depth && std::max(width, height) <= maxLayeredSize && depth <= maxLayers;
  else if (depth)
    fits = height && std::max({width, height, depth}) <= max3DSize;
  else
    fits = width <= maxWidth && height <= maxHeight;
  require(fits, "the array's extent is not one that the device's properties allow");
}

bool within(size_t start, size_t length, size_t limit) { return start <= limit && length <= limit - start; }

size_t halved(size_t size) { return size > 1 ? size / 2 : size; }

} // namespace

Array::Array(Device &device, TexelFormat format, ArrayShape shape) : owner(device), texel(format), size(shape) {
  checkShape(shape);
  buffer = Buffer(device, MemoryType::Device, pitch().slice * extent().slices);
}

Extent Array::extent() const {
  return {size.width * texel.bytes(), std::max<size_t>(size.height, 1), std::max<size_t>(size.depth, 1)};
}

Pitch Array::pitch() const { return {extent().rowBytes, extent().rowBytes * extent().rows}; }

Corner Array::corner(size_t xBytes, size_t y, size_t z, const Extent &box) const {
  Extent whole = extent();
  require(within(xBytes, box.rowBytes, whole.rowBytes) && within(y, box.rows, whole.rows) &&
              within(z, box.slices, whole.slices),
          "the copy reaches outside the array");
  return {data() + z * pitch().slice + y * pitch().row + xBytes, pitch()};
}

Corner Array::run(size_t xBytes, size_t y, size_t bytes) const {
  Corner start = corner(xBytes, y, 0, {});
  require(within(start.address - data(), bytes, pitch().slice), "the copy reaches outside the array");
  return start;
}

MipmappedArray::MipmappedArray(Device &device, TexelFormat format, ArrayShape shape, unsigned count) {
  bool depthShrinks = !(shape.flags & (ArrayShape::Layered | ArrayShape::Cubemap));
  unsigned possible = std::bit_width(std::max({shape.width, shape.height, depthShrinks ? shape.depth : 0}));
  do {
    arrays.push_back(std::make_shared<Array>(device, format, shape));
    arrays.back()->isLevel = true;
    shape = {halved(shape.width), halved(shape.height), depthShrinks ? halved(shape.depth) : shape.depth, shape.flags};
  } while (arrays.size() < std::min(count, possible));
  for (const auto &array : arrays)
    handles.push_back(Handles<Array>::add(array));
}

MipmappedArray::~MipmappedArray() {
  for (void *handle : handles)
    Handles<Array>::remove(handle);
}

void *MipmappedArray::levelHandle(unsigned level) const {
  require(level < handles.size(), "the mipmapped array has no such level");
  return handles[level];
}

} // namespace chip::texture
