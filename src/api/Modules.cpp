// Code objects that a program loads and launches itself.
#include "api/Modules.h"

#include "api/Kernels.h"
#include "api/Submission.h"
#include "api/TextureReferences.h"
#include "core/HandleTable.h"
#include "core/ParameterBuffer.h"
#include "core/Runtime.h"

#include <algorithm>

namespace chip::api {

namespace {

hipModule_t load(ByteView image) {
  return Handles<LoadedModule>::add<hipModule_t>(std::make_shared<LoadedModule>(image));
}

void launch(hipFunction_t handle, const LaunchConfig &config, hipStream_t stream, void **arguments, void **extra) {
  Function &function = kernelOf(handle, Status::InvalidHandle);
  refreshTextureReferences();
  ParameterBuffer parameters(function.info().parameterBytes);
  packArguments(function, arguments, extra, parameters.data());
  withDriverCodes([&] { streamFor(stream).launch(function, config, parameters.view()); });
}

uint32_t blocksFor(uint32_t threads, uint32_t blockSize) {
  require(blockSize, "the block is empty");
  require(threads % blockSize == 0, "the threads must make up whole blocks", Status::NotSupported);
  return threads / blockSize;
}

} // namespace

void clearJitLogs(unsigned count, hipJitOption *options, void **values) {
  require(!count || (options && values), "the options are missing");
  auto valueOf = [&](hipJitOption option) {
    unsigned index = std::find(options, options + count, option) - options;
    return index < count ? values[index] : nullptr;
  };
  for (auto [log, size] : {std::pair(hipJitOptionInfoLogBuffer, hipJitOptionInfoLogBufferSizeBytes),
                           std::pair(hipJitOptionErrorLogBuffer, hipJitOptionErrorLogBufferSizeBytes)})
    if (valueOf(size))
      storeIfWanted(static_cast<char *>(valueOf(log)), '\0');
}

LoadedModule::~LoadedModule() {
  for (const auto &[function, handle] : functions)
    Handles<Function>::remove(handle);
  for (const auto &[name, reference] : references)
    forgetModuleReference(reference);
}

LoadedModule &LoadedModule::of(hipModule_t handle) { return Handles<LoadedModule>::get(handle); }

hipFunction_t LoadedModule::function(const char *name) {
  Function *found = module->findFunction(name);
  if (!found)
    fail(Status::NotFound, "the module has no kernel ", name);
  std::lock_guard lock(mutex);
  hipFunction_t &handle = functions[found];
  if (!handle)
    found->hostName = handle = Handles<Function>::add<hipFunction_t>(found->share());
  return handle;
}

DeviceVariable LoadedModule::variable(const char *name) {
  auto found = module->findVariable(currentDevice(), name);
  if (!found)
    fail(Status::NotFound, "the module has no variable ", name);
  return *found;
}

textureReference &LoadedModule::reference(const char *name) {
  DeviceVariable onDevice = variable(name);
  require(onDevice.bytes >= sizeof(hipTextureObject_t), "the variable is not a texture", Status::NotFound);
  std::lock_guard lock(mutex);
  auto [entry, isNew] = references.try_emplace(name);
  if (isNew)
    addModuleReference(entry->second, [this, &key = entry->first] { return variable(key.c_str()).address; });
  return entry->second;
}

void ModuleLoad(hipModule_t *module, const char *path) {
  require(module && path && *path, "the result or the path is missing");
  *module = load(readCodeObject(path));
}

void ModuleLoadData(hipModule_t *module, const void *image) {
  require(module && image, "the result or the image is null");
  *module = load(delimitFatBinary(image));
}

void ModuleLoadDataEx(hipModule_t *module, const void *image, unsigned count, hipJitOption *options, void **values) {
  clearJitLogs(count, options, values);
  ModuleLoadData(module, image);
}

void ModuleUnload(hipModule_t module) {
  Handles<LoadedModule>::remove(module, module ? Status::Destroyed : Status::InvalidHandle);
}

void ModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) {
  require(function && name && *name, "the result or the name is missing");
  *function = LoadedModule::of(module).function(name);
}

void ModuleGetGlobal(hipDeviceptr_t *pointer, size_t *bytes, hipModule_t module, const char *name) {
  require(name && *name, "the name is missing");
  DeviceVariable variable = LoadedModule::of(module).variable(name);
  require(pointer || bytes, "both results are null");
  storeIfWanted(pointer, variable.address);
  storeIfWanted(bytes, variable.bytes);
}

void ModuleGetTexRef(textureReference **reference, hipModule_t module, const char *name) {
  require(reference && name && *name, "the result or the name is missing");
  *reference = &LoadedModule::of(module).reference(name);
}

void ModuleLaunchKernel(hipFunction_t function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned sharedBytes, hipStream_t stream, void **arguments,
                        void **extra) {
  launch(function, {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes}, stream, arguments, extra);
}

void ModuleLaunchCooperativeKernel(hipFunction_t function, unsigned gridX, unsigned gridY, unsigned gridZ,
                                   unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                                   hipStream_t stream, void **arguments) {
  launch(function, {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes, true}, stream, arguments, nullptr);
}

void ExtModuleLaunchKernel(hipFunction_t function, uint32_t threadsX, uint32_t threadsY, uint32_t threadsZ,
                           uint32_t blockX, uint32_t blockY, uint32_t blockZ, size_t sharedBytes, hipStream_t stream,
                           void **arguments, void **extra, hipEvent_t start, hipEvent_t stop, uint32_t) {
  Dim3 grid{blocksFor(threadsX, blockX), blocksFor(threadsY, blockY), blocksFor(threadsZ, blockZ)};
  if (start)
    EventRecord(start, stream);
  launch(function, {grid, {blockX, blockY, blockZ}, sharedBytes}, stream, arguments, extra);
  if (stop)
    EventRecord(stop, stream);
}

} // namespace chip::api
