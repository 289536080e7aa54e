#include "api/TextureReferences.h"

#include "api/Arrays.h"
#include "api/Textures.h"
#include "core/Registry.h"
#include "core/Runtime.h"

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

} // namespace

texture::TexelFormat formatOf(const hipResourceDesc &resource) {
  switch (resource.resType) {
  case hipResourceTypeArray: return arrayOf(resource.res.array.array).format();
  case hipResourceTypeLinear: return formatOf(resource.res.linear.desc);
  case hipResourceTypePitch2D: return formatOf(resource.res.pitch2D.desc);
  default: return Handles<texture::MipmappedArray>::get(resource.res.mipmap.mipmap).levels()[0]->format();
  }
}

void bind(const textureReference *reference, const hipResourceDesc &resource,
          std::optional<texture::TexelFormat> format) {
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

void unbind(const textureReference *reference) { replaceBinding(reference, {}); }
void checkReference(const textureReference *reference) { variableOf(reference); }

std::optional<hipResourceDesc> resourceOf(const textureReference *reference) {
  auto binding = bindingOf(reference);
  return binding ? std::optional(binding->resource) : std::nullopt;
}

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

} // namespace chip::api
