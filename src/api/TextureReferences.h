// On the device, a texture reference is a variable that holds a texture object. Binding it makes that object.
#pragma once

#include "api/Api.h"

#include <atomic>
#include <functional>

namespace chip::api {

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
