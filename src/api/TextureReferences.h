// On the device, a texture reference is a variable that holds a texture object. Binding it makes that object.
#pragma once

#include "api/Api.h"
#include "core/texture/Array.h"

#include <atomic>
#include <functional>

namespace chip::api {

/// These concern the current device. Where it is given, `format` replaces the resource's own.
void bind(const textureReference *reference, const hipResourceDesc &resource,
          std::optional<texture::TexelFormat> format = {});
void unbind(const textureReference *reference);
/// None unless it is bound.
std::optional<hipResourceDesc> resourceOf(const textureReference *reference);
/// Throws InvalidTexture for any other address.
void checkReference(const textureReference *reference);
texture::TexelFormat formatOf(const hipResourceDesc &resource);

/// For a reference that no program has registered. `locate` gives its variable on the current device.
void addModuleReference(textureReference &reference, std::function<void *()> locate);
void forgetModuleReference(const textureReference &reference);
/// Drops the bindings of references whose library is being closed.
void forgetUnloadedReferences();

extern std::atomic<bool> hasBoundReferences;
void refreshBoundReferences();

/// Programs may change a reference's fields after binding it, and expect the next launch to see that.
inline void refreshTextureReferences() {
  if (hasBoundReferences.load(std::memory_order_relaxed)) [[unlikely]]
    refreshBoundReferences();
}

} // namespace chip::api
