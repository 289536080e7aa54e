#include "core/Sanitizer.h"

#include "core/Device.h"
#include "image/Variant.h"
#include "support/Text.h"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

namespace chip::sanitizer {
namespace {

constexpr size_t mostReleases = 4096;
/// Further than this, an allocation says nothing about an address.
constexpr uint64_t nearBytes = 1 << 20;

constexpr size_t leastPadding = 4096, quarantineBytes = 256 << 20;

struct Table {
  std::vector<uint64_t> words;
  std::shared_ptr<const Buffer> memory;
};

struct State {
  std::mutex mutex;
  std::map<const Device *, Table> tables;
  std::deque<Allocation> released;
  std::deque<std::pair<size_t, std::function<void()>>> quarantined;
  size_t quarantinedBytes = 0;
  std::map<uint64_t, std::string> files;
};

State &state() {
  static auto *state = new State;
  return *state;
}

uint64_t startOf(const Allocation &allocation) { return reinterpret_cast<uintptr_t>(allocation.base); }

std::string describe(const Allocation &allocation) {
  return concat("the allocation of ", allocation.bytes, " bytes at ", hexadecimal(startOf(allocation)));
}

/// Until at most `most` bytes are left, though the newest stays unless `most` is 0.
void releaseOldest(size_t most) {
  std::unique_lock lock(state().mutex);
  while (state().quarantinedBytes > most && (state().quarantined.size() > 1 || most == 0)) {
    auto [bytes, release] = std::move(state().quarantined.front());
    state().quarantined.pop_front();
    state().quarantinedBytes -= bytes;
    lock.unlock();
    release();
    lock.lock();
  }
}

} // namespace

std::shared_ptr<const Buffer> allocationTable(Device &device) {
  std::vector<uint64_t> words{0};
  for (const Allocation &allocation : allAllocations())
    if (allocation.flags != tableFlags || !allocation.internal)
      words.insert(words.end(), {startOf(allocation), startOf(allocation) + allocation.bytes});
  words[0] = words.size() / 2;
  {
    std::lock_guard lock(state().mutex);
    if (const Table &table = state().tables[&device]; table.words == words)
      return table.memory;
  }
  Table table{words, std::make_shared<Buffer>(device, MemoryType::Device, words.size() * sizeof(uint64_t), tableFlags)};
  device.copyNow(table.memory->data(), words.data(), table.memory->size());
  std::shared_ptr<const Buffer> memory = table.memory;
  std::unique_lock lock(state().mutex);
  std::swap(state().tables[&device], table);
  return memory;
}

std::string hexadecimal(uint64_t address) {
  char text[19];
  std::snprintf(text, sizeof text, "%#lx", address);
  return text;
}

size_t paddedBytes(size_t bytes) { return bytes + std::clamp<size_t>(bytes, leastPadding, nearBytes); }

void quarantine(size_t bytes, std::function<void()> release) {
  {
    std::lock_guard lock(state().mutex);
    state().quarantined.emplace_back(bytes, std::move(release));
    state().quarantinedBytes += bytes;
  }
  releaseOldest(quarantineBytes);
}

void emptyQuarantine() { releaseOldest(0); }

void noteRelease(const Allocation &allocation) {
  std::lock_guard lock(state().mutex);
  state().released.push_front(allocation);
  state().released.resize(std::min(state().released.size(), mostReleases));
}

std::string describeAddress(uint64_t address) {
  if (auto holder = findAllocation(reinterpret_cast<const void *>(address));
      holder && holder->internal && holder->flags == heapFlags)
    return "outside a block from malloc, or in one that has been freed";
  std::vector<Allocation> live = allAllocations();
  std::erase_if(live, [](const Allocation &allocation) { return allocation.internal; });
  auto distance = [&](const Allocation &allocation) {
    uint64_t start = startOf(allocation), end = start + allocation.bytes;
    return address < start ? start - address : address - std::min(address, end);
  };
  auto nearest = std::ranges::min_element(live, {}, distance);
  if (nearest == live.end() || distance(*nearest) > 0) {
    std::lock_guard lock(state().mutex);
    for (const Allocation &freed : state().released)
      if (address - startOf(freed) < freed.bytes)
        return concat("in ", describe(freed), ", which has been freed");
  }
  if (nearest == live.end() || distance(*nearest) > nearBytes)
    return "far from every allocation";
  if (address < startOf(*nearest))
    return concat(distance(*nearest), " bytes before ", describe(*nearest));
  if (address < startOf(*nearest) + nearest->bytes)
    return concat("across the end of ", describe(*nearest));
  return concat(distance(*nearest), " bytes after ", describe(*nearest));
}

void noteSourceFiles(const std::vector<std::string> &names) {
  std::lock_guard lock(state().mutex);
  for (const std::string &name : names)
    state().files.try_emplace(sourceFileId(name), name);
}

std::string sourceFile(uint64_t id) {
  std::lock_guard lock(state().mutex);
  return state().files[id];
}

} // namespace chip::sanitizer
