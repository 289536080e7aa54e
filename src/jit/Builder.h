// From a variant of a kernel to something that a device launches: through the cache, or else chip-jit and the driver.
#pragma once

#include "backend/Backend.h"
#include "image/JitProtocol.h"
#include "jit/Prefetcher.h"
#include "jit/Program.h"

namespace chip::jit {

struct BuiltKernel {
  std::unique_ptr<backend::Kernel> kernel;
  LaunchShape shape;
  Opportunities opportunities;
  Variant variant;
  std::vector<std::string> sourceFiles;
};

/// One for each device. Thread-safe.
class Builder {
public:
  Builder(backend::Context &context, const backend::DeviceInfo &device, Capabilities capabilities);

  const Capabilities &capabilities() const { return deviceCapabilities; }
  /// Throws an Error that names the kernel, the cause and the device.
  BuiltKernel build(const Program &program, const std::string &kernel, const Variant &variant);
  /// The same, but never compiles: none where the cache lacks it.
  std::optional<BuiltKernel> loadCached(const Program &program, const std::string &kernel, const Variant &variant);
  /// One kernel that runs any of `kernels`, in block mode.
  BuiltKernel buildSequence(const Program &program, const std::vector<KernelVariant> &kernels);

  /// A few numbers that the cache keeps beside a variant for later runs; none at first.
  std::vector<uint64_t> recall(const Program &program, const std::string &kernel, const Variant &variant) const;
  void remember(const Program &program, const std::string &kernel, const Variant &variant,
                const std::vector<uint64_t> &numbers) const;

private:
  BuiltKernel build(const Program &program, const JitKey &key);
  std::string cacheKey(const JitKey &key, std::string_view kind = {}) const;
  CachedKernel read(const std::string &entry);
  std::optional<BuiltKernel> load(const JitKey &key, const std::string &entry);
  BuiltKernel compile(const Program &program, const JitKey &key, const std::string &entry);

  backend::Context &context;
  const backend::DeviceInfo &device;
  Capabilities deviceCapabilities;
  Prefetcher prefetcher;
};

} // namespace chip::jit
