// Loading a cached kernel takes a driver milliseconds, so those that the program used last time load in the background.
#pragma once

#include "backend/Backend.h"
#include "image/Variant.h"

#include <chrono>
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

  /// `list` is the cache entry that names the entries which a run has taken.
  Prefetcher(std::string list, Load load) : list(std::move(list)), load(std::move(load)) {}

  /// Begins now, and returns when all is loaded or `patience` has run out. Otherwise the first take() begins.
  void loadAhead(std::chrono::milliseconds patience);
  CachedKernel take(const std::string &entry);

private:
  struct Slot {
    std::mutex mutex;
    bool taken = false;
    CachedKernel content;
  };

  /// Under the mutex. Returns whether there is anything to load.
  bool begin();
  /// Null for an entry that was not expected.
  std::shared_ptr<Slot> note(const std::string &entry);

  const std::string list;
  Load load;
  std::mutex mutex;
  /// What the last run used and this one has not.
  std::map<std::string, std::shared_ptr<Slot>> expected;
  std::vector<std::string> used;
  bool begun = false, outdated = false;
};

} // namespace chip::jit
