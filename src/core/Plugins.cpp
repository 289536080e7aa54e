#include "core/Discovery.h"
#include "support/ExitOrder.h"
#include "support/Paths.h"

#include <dlfcn.h>

namespace chip {

static void *loadPlugin(const char *name) {
  return dlopen(concat(privateFolder(), "/libchip-", name, ".so").c_str(), RTLD_NOW | RTLD_LOCAL);
}

void loadEarlyPlugins() {
  if (std::getenv("ZE_ENABLE_VALIDATION_LAYER"))
    loadPlugin("level0");
}

backend::Discovery discoverDevices(const Options &options) {
  LoadingDriver loading;
  backend::Discovery discovery;
  for (const char *name : {"level0", "opencl"}) {
    if (!options.backend.empty() && options.backend != name)
      continue;
    void *plugin = loadPlugin(name);
    void *entry = plugin ? dlsym(plugin, "chipDiscoverDevices") : nullptr;
    try {
      if (!entry)
        fail(Status::NoDevice, dlerror());
      reinterpret_cast<decltype(&chipDiscoverDevices)>(entry)(discovery);
    } catch (const std::exception &error) {
      discovery.skipped.push_back(concat(name, ": ", error.what()));
    }
  }
  return discovery;
}

} // namespace chip
