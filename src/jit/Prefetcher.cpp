#include "jit/Prefetcher.h"

#include "jit/Background.h"
#include "jit/DiskCache.h"

#include <algorithm>
#include <sstream>

namespace chip::jit {

constexpr size_t maxListed = 64;

void Prefetcher::prefetch(List &list, const Bytes &names) {
  std::istringstream lines(std::string(names.begin(), names.end()));
  for (std::string entry; list.expected.size() < maxListed && lines >> entry;) {
    auto slot = list.expected[entry] = std::make_shared<Slot>();
    runInBackground([this, entry, slot] {
      std::lock_guard lock(slot->mutex);
      if (!slot->taken)
        slot->content = load(entry);
    });
  }
}

std::shared_ptr<Prefetcher::Slot> Prefetcher::note(const std::string &name, const std::string &entry) {
  std::lock_guard lock(mutex);
  auto [place, isNew] = lists.try_emplace(name);
  List &list = place->second;
  if (isNew)
    prefetch(list, DiskCache::shared().load(name).value_or(Bytes()));
  auto expected = list.expected.extract(entry);
  if (list.used.size() < maxListed && !std::ranges::count(list.used, entry)) {
    list.used.push_back(entry);
    list.outdated |= !expected;
    if (list.outdated) {
      Bytes names;
      for (const std::string &used : list.used)
        std::ranges::copy(used + '\n', std::back_inserter(names));
      DiskCache::shared().store(name, names);
    }
  }
  return expected ? expected.mapped() : nullptr;
}

CachedKernel Prefetcher::take(const std::string &list, const std::string &entry) {
  if (auto slot = note(list, entry)) {
    std::lock_guard lock(slot->mutex);
    slot->taken = true;
    if (slot->content.kernel)
      return std::move(slot->content);
  }
  return load(entry);
}

} // namespace chip::jit
