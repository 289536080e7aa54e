#include "jit/Prefetcher.h"

#include "jit/Background.h"
#include "jit/DiskCache.h"

#include <algorithm>
#include <sstream>
#include <utility>

namespace chip::jit {

constexpr size_t maxListed = 256;

bool Prefetcher::begin() {
  if (std::exchange(begun, true))
    return false;
  Bytes names = DiskCache::shared().load(list).value_or(Bytes());
  std::istringstream lines(std::string(names.begin(), names.end()));
  for (std::string entry; expected.size() < maxListed && lines >> entry;) {
    auto slot = expected[entry] = std::make_shared<Slot>();
    runInBackground([this, entry, slot] {
      std::lock_guard lock(slot->mutex);
      if (!slot->taken && !backgroundIsStopping())
        slot->content = load(entry);
    });
  }
  return !expected.empty();
}

void Prefetcher::loadAhead(std::chrono::milliseconds patience) {
  if (std::lock_guard lock(mutex); !begin())
    return;
  awaitBackground(patience);
}

std::shared_ptr<Prefetcher::Slot> Prefetcher::note(const std::string &entry) {
  std::lock_guard lock(mutex);
  begin();
  auto slot = expected.extract(entry);
  if (used.size() < maxListed && !std::ranges::count(used, entry)) {
    used.push_back(entry);
    outdated |= !slot;
    if (outdated) {
      Bytes names;
      for (const std::string &name : used)
        std::ranges::copy(name + '\n', std::back_inserter(names));
      DiskCache::shared().store(list, names);
    }
  }
  return slot ? slot.mapped() : nullptr;
}

CachedKernel Prefetcher::take(const std::string &entry) {
  if (auto slot = note(entry)) {
    std::lock_guard lock(slot->mutex);
    slot->taken = true;
    if (slot->content.kernel)
      return std::move(slot->content);
  }
  return load(entry);
}

} // namespace chip::jit
