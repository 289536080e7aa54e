#include "core/texture/Object.h"

#include "core/Device.h"
#include "core/HandleTable.h"

namespace chip::texture {

namespace {

struct Objects {
  std::mutex mutex;
  std::map<uint64_t, Object> byValue;
};

Objects &objects() {
  static auto *objects = new Objects;
  return *objects;
}

Descriptor describe(const Image &image, Descriptor descriptor, size_t levels) {
  descriptor.texels = image.corner.address;
  descriptor.row_pitch = image.corner.pitch.row;
  descriptor.slice_pitch = image.corner.pitch.slice;
  descriptor.width = image.width;
  descriptor.height = image.height;
  descriptor.depth = image.depth;
  descriptor.channels = image.format.channels;
  descriptor.channel_bytes = image.format.channelBytes;
  descriptor.channel_kind = image.format.kind;
  descriptor.levels = levels;
  return descriptor;
}

} // namespace

Image imageOf(const std::shared_ptr<const Array> &array) {
  Extent extent = array->extent();
  return {{array->data(), array->pitch()}, array->format(), array->shape().width, extent.rows, extent.slices, array};
}

Image imageInMemory(void *texels, TexelFormat format, size_t width, size_t height, size_t pitch) {
  auto allocation = findAllocation(texels);
  require(allocation.has_value(), "a texture's memory must be one that the device can reach");
  require(reinterpret_cast<uintptr_t>(texels) % format.bytes() == 0, "a texture's memory is misaligned");
  require(width && height && width <= maxLinearTexels && height <= maxHeight, "the texture's size is out of range");
  size_t rowBytes = width * format.bytes();
  require(rowBytes <= pitch && (height == 1 || (pitch <= maxPitch && pitch % format.bytes() == 0)),
          "the texture's pitch does not suit its rows");
  require((height - 1) * pitch + rowBytes <= allocation->bytesFrom(texels), "the texture is larger than its memory");
  return {
      {static_cast<std::byte *>(deviceAddress(*allocation, texels)), {pitch, pitch * height}}, format, width, height};
}

Object &Object::create(Device &device, std::vector<Image> levels, Descriptor sampling) {
  std::vector<Descriptor> descriptors;
  descriptors.reserve(levels.size());
  for (const Image &level : levels)
    descriptors.push_back(describe(level, sampling, levels.size()));

  Object object;
  object.device = &device;
  object.levels = std::move(levels);
  object.descriptors = Buffer(device, MemoryType::Device, descriptors.size() * sizeof(Descriptor));
  device.copyNow(object.descriptors.data(), descriptors.data(), object.descriptors.size());
  std::lock_guard lock(objects().mutex);
  uint64_t value = object.value();
  return objects().byValue.emplace(value, std::move(object)).first->second;
}

Object &Object::of(uint64_t value) {
  std::lock_guard lock(objects().mutex);
  auto found = objects().byValue.find(value);
  require(found != objects().byValue.end(), "there is no such texture or surface object");
  return found->second;
}

void Object::destroy(uint64_t value) {
  of(value).device->drain();
  std::unique_lock lock(objects().mutex);
  auto outlivesLock = objects().byValue.extract(value);
  lock.unlock();
}

void destroyAll(Device &device) {
  {
    std::lock_guard lock(objects().mutex);
    std::erase_if(objects().byValue, [&](const auto &entry) { return entry.second.device == &device; });
  }
  Handles<MipmappedArray>::removeIf(
      [&](const MipmappedArray &mipmap) { return &mipmap.levels()[0]->device() == &device; });
  Handles<Array>::removeIf([&](const Array &array) { return &array.device() == &device; });
}

} // namespace chip::texture
