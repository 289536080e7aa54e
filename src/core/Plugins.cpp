#include "core/Discovery.h"
#include "support/ExitOrder.h"
#include "support/Paths.h"

#include <dlfcn.h>

namespace chip {

backend::Discovery discoverDevices(const Options &options) {
  prepareDrivers(options);
  LoadingDriver loading;
  backend::Discovery discovery;
  for (const char *name : {"level0", "opencl"}) {
    if (!options.backend.empty() && options.backend != name)
      continue;
    void *plugin = dlopen(concat(privateFolder(), "/libchip-", name, ".so").c_str(), RTLD_NOW | RTLD_LOCAL);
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
