#include "api/TextureReferences.h"

#include "api/Arrays.h"
#include "api/Textures.h"
#include "core/Registry.h"
#include "core/Runtime.h"

#include <algorithm>
#include <cstring>

namespace chip::api {

std::atomic<bool> hasBoundReferences{false};

namespace {

struct Binding {
  hipResourceDesc resource;
  std::optional<texture::TexelFormat> format;
  /// What `object` was made with.
  hipTextureDesc sampling;
  uint64_t object;
  /// A reset of the device has destroyed the object.
  uint32_t generation;
};

using Key = std::pair<const textureReference *, Device *>;

struct References {
  std::recursive_mutex mutex;
  std::map<const textureReference *, std::function<void *()>> ofModules;
  std::map<Key, Binding> bindings;
};

References &references() {
  static auto *all = new References;
  return *all;
}

void *variableOf(const textureReference *reference) {
  require(reference, "the texture reference is null");
  std::lock_guard lock(references().mutex);
  if (auto found = references().ofModules.find(reference); found != references().ofModules.end())
    return found->second();
  try {
    DeviceVariable variable = registeredVariable(currentDevice(), reference);
    require(variable.bytes >= sizeof(hipTextureObject_t), "the variable is too small", Status::InvalidSymbol);
    return variable.address;
  } catch (const Error &error) {
    if (error.status != Status::InvalidSymbol)
      throw;
    fail(Status::InvalidTexture, "the address is not that of a texture reference");
  }
}

bool isCurrent(const std::pair<const Key, Binding> &entry) {
  return entry.second.generation == entry.first.second->generation();
}

std::optional<Binding> bindingOf(const textureReference *reference) {
  std::lock_guard lock(references().mutex);
  auto found = references().bindings.find({&pointee(reference), &currentDevice()});
  return found != references().bindings.end() && isCurrent(*found) ? std::optional(found->second) : std::nullopt;
}

/// Kernels that are already queued keep the earlier binding.
void replaceBinding(const textureReference *reference, const std::optional<Binding> &binding) {
  Device &device = currentDevice();
  uint64_t object = binding ? binding->object : 0;
  device.drain();
  std::lock_guard lock(references().mutex);
  device.copyNow(variableOf(reference), &object, sizeof object);
  if (auto earlier = bindingOf(reference))
    texture::Object::destroy(earlier->object);
  references().bindings.erase({reference, &device});
  if (binding)
    references().bindings.emplace(Key{reference, &device}, *binding);
  hasBoundReferences = !references().bindings.empty();
}

template <class Predicate> void forgetBindings(Predicate doomed) {
  std::lock_guard lock(references().mutex);
  std::erase_if(references().bindings, [&](const auto &entry) {
    bool gone = doomed(entry.first.first);
    if (gone && isCurrent(entry))
      texture::Object::destroy(entry.second.object);
    return gone;
  });
}

texture::TexelFormat formatOf(const hipResourceDesc &resource) {
  switch (resource.resType) {
  case hipResourceTypeArray: return arrayOf(resource.res.array.array).format();
  case hipResourceTypeLinear: return api::formatOf(resource.res.linear.desc);
  case hipResourceTypePitch2D: return api::formatOf(resource.res.pitch2D.desc);
  default: return Handles<texture::MipmappedArray>::get(resource.res.mipmap.mipmap).levels()[0]->format();
  }
}

void bind(const textureReference *reference, const hipResourceDesc &resource,
          std::optional<texture::TexelFormat> format = {}) {
  variableOf(reference);
  hipTextureDesc sampling = samplingOf(*reference), usable = sampling;
  // The fields may be on their way from one valid state to another, so they are not refused.
  if (texture::TexelFormat texel = format.value_or(formatOf(resource)); texel.kind != texture::TexelFormat::Float) {
    if (texel.channelBytes == 4)
      usable.readMode = hipReadModeElementType;
    if (usable.readMode == hipReadModeElementType)
      usable.filterMode = hipFilterModePoint;
  }
  uint64_t object = createTexture(resource, usable, nullptr, format).value();
  replaceBinding(reference, Binding{resource, format, sampling, object, currentDevice().generation()});
}

hipResourceDesc boundResource(const textureReference *reference, std::initializer_list<hipResourceType> types) {
  auto binding = bindingOf(reference);
  require(binding && std::ranges::count(types, binding->resource.resType),
          "the texture is not bound to such a resource");
  return binding->resource;
}

template <class Mode> Mode checked(Mode mode, Mode highest) {
  require(static_cast<unsigned>(mode) <= static_cast<unsigned>(highest), "there is no such mode");
  return mode;
}

int checkedAxis(int axis) { return checked(axis, 2); }

} // namespace

void addModuleReference(textureReference &reference, std::function<void *()> locate) {
  reference.channelDesc = {32, 0, 0, 0, hipChannelFormatKindFloat};
  reference.readMode = hipReadModeNormalizedFloat;
  std::lock_guard lock(references().mutex);
  references().ofModules[&reference] = std::move(locate);
}

void forgetModuleReference(const textureReference &reference) {
  std::lock_guard lock(references().mutex);
  references().ofModules.erase(&reference);
  forgetBindings([&](const textureReference *bound) { return bound == &reference; });
}

void forgetUnloadedReferences() {
  forgetBindings([](const textureReference *bound) {
    try {
      return !variableOf(bound);
    } catch (const Error &) {
      return true;
    }
  });
}

void refreshBoundReferences() {
  std::lock_guard lock(references().mutex);
  std::vector<std::pair<Key, Binding>> changed;
  for (const auto &entry : references().bindings) {
    if (entry.first.second != &currentDevice() || !isCurrent(entry))
      continue;
    hipTextureDesc now = samplingOf(*entry.first.first);
    if (std::memcmp(&now, &entry.second.sampling, sizeof now) != 0) // NOLINT(bugprone-suspicious-memory-comparison)
      changed.emplace_back(entry);
  }
  for (const auto &[key, binding] : changed) {
    try {
      bind(key.first, binding.resource, binding.format);
    } catch (const Error &) {
      // Programs free a texture's memory without unbinding it, which must not fail the launches that follow.
      replaceBinding(key.first, {});
    }
  }
}

void BindTexture(size_t *offset, const textureReference *reference, const void *pointer,
                 const hipChannelFormatDesc *format, size_t bytes) {
  storeIfWanted(offset, 0);
  // The default size means the rest of the allocation, and programs overstate it too.
  if (auto allocation = findAllocation(pointer))
    bytes =
        std::min({bytes, allocation->bytesFrom(pointer), texture::maxLinearTexels * formatOf(pointee(format)).bytes()});
  bind(reference, {hipResourceTypeLinear, {.linear = {const_cast<void *>(pointer), pointee(format), bytes}}});
}

void BindTexture2D(size_t *offset, const textureReference *reference, const void *pointer,
                   const hipChannelFormatDesc *format, size_t width, size_t height, size_t pitch) {
  storeIfWanted(offset, 0);
  bind(reference,
       {hipResourceTypePitch2D, {.pitch2D = {const_cast<void *>(pointer), pointee(format), width, height, pitch}}});
}

void BindTextureToArray(const textureReference *reference, hipArray_const_t array, const hipChannelFormatDesc *format) {
  bind(reference, {hipResourceTypeArray, {.array = {const_cast<hipArray_t>(array)}}}, formatOf(pointee(format)));
}

void BindTextureToMipmappedArray(const textureReference *reference, hipMipmappedArray_const_t mipmap,
                                 const hipChannelFormatDesc *format) {
  bind(reference, {hipResourceTypeMipmappedArray, {.mipmap = {const_cast<hipMipmappedArray_t>(mipmap)}}},
       formatOf(pointee(format)));
}

void UnbindTexture(const textureReference *reference) { replaceBinding(reference, {}); }

/// Sampling in software needs no alignment beyond a texel's.
void GetTextureAlignmentOffset(size_t *offset, const textureReference *reference) {
  require(bindingOf(reference).has_value(), "the texture is not bound", Status::InvalidTextureBinding);
  pointee(offset) = 0;
}

void GetTextureReference(const textureReference **reference, const void *symbol) {
  variableOf(static_cast<const textureReference *>(symbol));
  pointee(reference) = static_cast<const textureReference *>(symbol);
}

void TexRefSetAddress(size_t *offset, textureReference *reference, hipDeviceptr_t pointer, size_t bytes) {
  BindTexture(offset, reference, pointer, &pointee(reference).channelDesc, bytes);
}

void TexRefSetAddress2D(textureReference *reference, const HIP_ARRAY_DESCRIPTOR *descriptor, hipDeviceptr_t pointer,
                        size_t pitch) {
  TexRefSetFormat(reference, pointee(descriptor).Format, descriptor->NumChannels);
  BindTexture2D(nullptr, reference, pointer, &reference->channelDesc, descriptor->Width, descriptor->Height, pitch);
}

void TexRefSetArray(textureReference *reference, hipArray_const_t array, unsigned) {
  GetChannelDesc(&pointee(reference).channelDesc, array);
  BindTextureToArray(reference, array, &reference->channelDesc);
}

void TexRefSetMipmappedArray(textureReference *reference, hipMipmappedArray_t mipmap, unsigned) {
  pointee(reference).channelDesc =
      channelsOf(formatOf(hipResourceDesc{hipResourceTypeMipmappedArray, {.mipmap = {mipmap}}}));
  BindTextureToMipmappedArray(reference, mipmap, &reference->channelDesc);
}

void TexRefSetFormat(textureReference *reference, hipArray_Format format, int channels) {
  pointee(reference).channelDesc = channelsOf(formatOf(format, channels));
  if (auto binding = bindingOf(reference); binding && binding->resource.resType == hipResourceTypeLinear)
    TexRefSetAddress(nullptr, reference, binding->resource.res.linear.devPtr, binding->resource.res.linear.sizeInBytes);
}

void TexRefSetFlags(textureReference *reference, unsigned flags) {
  pointee(reference).readMode = flags & HIP_TRSF_READ_AS_INTEGER ? hipReadModeElementType : hipReadModeNormalizedFloat;
  reference->normalized = (flags & HIP_TRSF_NORMALIZED_COORDINATES) != 0;
  reference->sRGB = (flags & HIP_TRSF_SRGB) != 0;
}

void TexRefSetAddressMode(textureReference *reference, int axis, hipTextureAddressMode mode) {
  pointee(reference).addressMode[checkedAxis(axis)] = checked(mode, hipAddressModeBorder);
}

void TexRefSetFilterMode(textureReference *reference, hipTextureFilterMode mode) {
  pointee(reference).filterMode = checked(mode, hipFilterModeLinear);
}

void TexRefSetMipmapFilterMode(textureReference *reference, hipTextureFilterMode mode) {
  pointee(reference).mipmapFilterMode = checked(mode, hipFilterModeLinear);
}

void TexRefSetBorderColor(textureReference *reference, float *color) {
  std::copy_n(&pointee(color), 4, pointee(reference).borderColor);
}

void TexRefSetMaxAnisotropy(textureReference *reference, unsigned anisotropy) {
  pointee(reference).maxAnisotropy = anisotropy;
}

void TexRefSetMipmapLevelBias(textureReference *reference, float bias) { pointee(reference).mipmapLevelBias = bias; }

void TexRefSetMipmapLevelClamp(textureReference *reference, float lowest, float highest) {
  pointee(reference).minMipmapLevelClamp = lowest;
  reference->maxMipmapLevelClamp = highest;
}

void TexRefGetAddress(hipDeviceptr_t *pointer, const textureReference *reference) {
  hipResourceDesc resource = boundResource(reference, {hipResourceTypeLinear, hipResourceTypePitch2D});
  pointee(pointer) =
      resource.resType == hipResourceTypeLinear ? resource.res.linear.devPtr : resource.res.pitch2D.devPtr;
}

void TexRefGetArray(hipArray_t *array, const textureReference *reference) {
  pointee(array) = boundResource(reference, {hipResourceTypeArray}).res.array.array;
}

void TexRefGetMipMappedArray(hipMipmappedArray_t *mipmap, const textureReference *reference) {
  pointee(mipmap) = boundResource(reference, {hipResourceTypeMipmappedArray}).res.mipmap.mipmap;
}

void TexRefGetAddressMode(hipTextureAddressMode *mode, const textureReference *reference, int axis) {
  pointee(mode) = pointee(reference).addressMode[checkedAxis(axis)];
}

void TexRefGetFilterMode(hipTextureFilterMode *mode, const textureReference *reference) {
  pointee(mode) = pointee(reference).filterMode;
}

void TexRefGetFlags(unsigned *flags, const textureReference *reference) {
  pointee(flags) = flagsOf(samplingOf(pointee(reference)));
}

void TexRefGetFormat(hipArray_Format *format, int *channels, const textureReference *reference) {
  texture::TexelFormat texel = formatOf(pointee(reference).channelDesc);
  storeIfWanted(format, arrayFormatOf(texel));
  storeIfWanted(channels, texel.channels);
}

void TexRefGetBorderColor(float *color, const textureReference *reference) {
  std::ranges::copy(pointee(reference).borderColor, &pointee(color));
}

void TexRefGetMaxAnisotropy(int *anisotropy, const textureReference *reference) {
  pointee(anisotropy) = pointee(reference).maxAnisotropy;
}

void TexRefGetMipmapFilterMode(hipTextureFilterMode *mode, const textureReference *reference) {
  pointee(mode) = pointee(reference).mipmapFilterMode;
}

void TexRefGetMipmapLevelBias(float *bias, const textureReference *reference) {
  pointee(bias) = pointee(reference).mipmapLevelBias;
}

void TexRefGetMipmapLevelClamp(float *lowest, float *highest, const textureReference *reference) {
  pointee(lowest) = pointee(reference).minMipmapLevelClamp;
  pointee(highest) = reference->maxMipmapLevelClamp;
}

} // namespace chip::api
