// The calls with which the compiler's start-up code announces device code.
#include "api/Api.h"
#include "api/TextureReferences.h"
#include "core/Registry.h"
#include "core/Runtime.h"
#include "support/Log.h"

using namespace chip;

namespace {

struct FatBinaryWrapper {
  uint32_t magic, version;
  const void *image;
};

/// These calls have no result, so a failure shows as an unknown kernel or variable later.
template <class Step> void attempt(Step step) noexcept {
  try {
    step();
  } catch (...) {
    log::error("device code cannot be registered: ", currentError().what());
  }
}

void addVariable(RegisteredImage *image, const void *shadow, const char *name) {
  if (image)
    attempt([&] { registerVariable(image, shadow, name); });
}

} // namespace

// Clang passes more arguments than these read.
extern "C" {

CHIP_EXPORT RegisteredImage *__hipRegisterFatBinary(const FatBinaryWrapper *wrapper) {
  RegisteredImage *image = nullptr;
  attempt([&] { image = registerImage(api::pointee(wrapper).image); });
  return image;
}

CHIP_EXPORT void __hipUnregisterFatBinary(RegisteredImage *image) {
  if (image)
    attempt([&] {
      unregisterImage(image);
      if (!Runtime::exiting())
        api::forgetUnloadedReferences();
    });
}

CHIP_EXPORT int __hipRegisterFunction(RegisteredImage *image, const void *stub, const char *name) {
  if (image)
    attempt([&] { registerFunction(image, stub, name); });
  return 0;
}

CHIP_EXPORT void __hipRegisterVar(RegisteredImage *image, const void *shadow, const char *name) {
  addVariable(image, shadow, name);
}

CHIP_EXPORT void __hipRegisterTexture(RegisteredImage *image, const void *shadow, const char *name) {
  addVariable(image, shadow, name);
}

CHIP_EXPORT void __hipRegisterSurface(RegisteredImage *image, const void *shadow, const char *name) {
  addVariable(image, shadow, name);
}

CHIP_EXPORT void __hipRegisterManagedVar(RegisteredImage *image, void **pointer, void *initial, const char *name,
                                         size_t bytes) {
  if (image)
    attempt([&] { registerManagedVariable(image, pointer, initial, name, bytes); });
}
}
