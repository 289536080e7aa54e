// Loading a cached kernel takes a driver milliseconds, so those that a module used last time load in the background.
#pragma once

#include "backend/Backend.h"
#include "image/Variant.h"

#include <functional>
#include <map>
#include <mutex>

namespace chip::jit {

struct CachedKernel {
  CompiledKernel compiled;
  /// Null where the cache has nothing usable.
  std::unique_ptr<backend::Kernel> kernel;
};

/// Thread-safe.
class Prefetcher {
public:
  using Load = std::function<CachedKernel(const std::string &entry)>;

  explicit Prefetcher(Load load) : load(std::move(load)) {}

  /// The cache entry `entry`, which is noted in the entry `list`. The first call for a list prefetches the rest of it.
  CachedKernel take(const std::string &list, const std::string &entry);

private:
  struct Slot {
    std::mutex mutex;
    bool taken = false;
    CachedKernel content;
  };
  struct List {
    /// What the last run used and this one has not.
    std::map<std::string, std::shared_ptr<Slot>> expected;
    std::vector<std::string> used;
    bool outdated = false;
  };

  void prefetch(List &list, const Bytes &names);
  /// Null for an entry that was not expected.
  std::shared_ptr<Slot> note(const std::string &list, const std::string &entry);

  Load load;
  std::mutex mutex;
  std::map<std::string, List> lists;
};

} // namespace chip::jit
