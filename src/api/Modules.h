#pragma once

#include "api/Api.h"
#include "core/CodeObjectFile.h"
#include "core/Module.h"

namespace chip::api {

/// The options tune a compiler of PTX, so all that they get is empty logs.
void clearJitLogs(unsigned count, hipJitOption *options, void **values);

/// What a hipModule_t names. Its functions have handles for as long as it is loaded.
class LoadedModule {
public:
  explicit LoadedModule(ByteView image) : module(Module::load(image)) {}
  LoadedModule(const LoadedModule &) = delete;
  ~LoadedModule();

  static LoadedModule &of(hipModule_t handle);

  // These throw NotFound.
  hipFunction_t function(const char *name);
  DeviceVariable variable(const char *name);
  /// The host's side of a texture reference. It lives as long as this.
  textureReference &reference(const char *name);

private:
  std::shared_ptr<Module> module;
  std::mutex mutex;
  std::map<const Function *, hipFunction_t> functions;
  std::map<std::string, textureReference> references;
};

} // namespace chip::api
