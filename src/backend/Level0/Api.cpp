#include "backend/Level0/Api.h"

#include <cstdio>
#include <dlfcn.h>

namespace chip::backend::level0 {

Functions functions;

static void *lookUp(void *loader, const char *name, uint32_t version) {
  void *function = dlsym(loader, name);
  if (!function && version <= oldestVersion)
    throw Error(Error::Unsupported, std::string("the loader is too old to have ") + name);
  return function;
}

void startLoader() {
  void *loader = dlopen("libze_loader.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!loader)
    throw Error(Error::Unsupported, std::string("the oneAPI loader is missing: ") + dlerror());
#define ZE_FUNCTION(name, minor, ...)                                                                                  \
  functions.name = reinterpret_cast<decltype(functions.name)>(lookUp(loader, #name, makeVersion(1, minor)));
#include "backend/Level0/ZeFunctions.def"

  ze_result_t result = functions.zeInit(ZE_INIT_FLAG_GPU_ONLY);
  if (result == ZE_RESULT_ERROR_UNINITIALIZED)
    throw Error(Error::Unsupported, "the loader found no driver with a GPU; Intel's is libze_intel_gpu.so.1, and it "
                                    "needs access to /dev/dri");
  check(result, "zeInit");
  validation::start();
}

void fail(ze_result_t result, const char *call) {
  auto error = [&](Error::Kind kind, const std::string &name) {
    return Error(kind, std::string(call) + " failed with " + name);
  };
#define RESULT(name, kind)                                                                                             \
  case ZE_RESULT_ERROR_##name: throw error(Error::kind, "ZE_RESULT_ERROR_" #name);
  switch (result) {
    RESULT(DEVICE_LOST, DeviceLost)
    RESULT(DEVICE_REQUIRES_RESET, DeviceLost)
    RESULT(OUT_OF_HOST_MEMORY, OutOfMemory)
    RESULT(OUT_OF_DEVICE_MEMORY, OutOfMemory)
    RESULT(UNSUPPORTED_SIZE, OutOfMemory)
    RESULT(MODULE_BUILD_FAILURE, BuildFailed)
    RESULT(INVALID_NATIVE_BINARY, BuildFailed)
    RESULT(INVALID_KERNEL_NAME, BuildFailed)
    RESULT(INVALID_GROUP_SIZE_DIMENSION, OutOfResources)
    RESULT(UNSUPPORTED_FEATURE, Unsupported)
    RESULT(UNINITIALIZED, Driver)
    RESULT(INVALID_ARGUMENT, Driver)
    RESULT(INVALID_NULL_HANDLE, Driver)
  default: break;
  }
#undef RESULT
  char name[32];
  std::snprintf(name, sizeof name, "Level Zero error %#x", unsigned{result});
  throw error(Error::Driver, name);
}

} // namespace chip::backend::level0
