#include "core/graph/Memory.h"

#include "core/Stream.h"

#include <algorithm>

namespace chip::graph {

namespace {

struct Ledger {
  std::mutex mutex;
  std::map<const void *, std::weak_ptr<Memory>> byAddress;
  std::array<MemoryUse, maxDevices> use;
};

Ledger &ledger() {
  static auto *ledger = new Ledger;
  return *ledger;
}

void raise(size_t &amount, size_t &peak, size_t bytes) {
  amount += bytes;
  peak = std::max(peak, amount);
}

} // namespace

std::shared_ptr<Memory> Memory::reserve(Device &device, size_t bytes) {
  require(bytes, "an allocation node needs a size");
  auto memory = std::make_shared<Memory>();
  memory->owner = &device;
  memory->buffer = Buffer(device, MemoryType::Device, bytes);
  std::lock_guard lock(ledger().mutex);
  ledger().byAddress[memory->address()] = memory;
  MemoryUse &use = ledger().use[device.index()];
  raise(use.reserved, use.peakReserved, bytes);
  return memory;
}

std::shared_ptr<Memory> Memory::at(const void *base) {
  std::lock_guard lock(ledger().mutex);
  auto found = ledger().byAddress.find(base);
  return found == ledger().byAddress.end() ? nullptr : found->second.lock();
}

bool Memory::freeFromOutside(const void *base, Stream *stream) {
  auto memory = at(base);
  if (!memory)
    return false;
  require(memory->inUse(), "no launch of the graph has allocated the memory, or it has been freed");
  if (stream)
    stream->keepAlive(memory);
  else
    memory->device().drain();
  memory->setInUse(false);
  return true;
}

void Memory::freeAll(const Device &device) {
  std::unique_lock lock(ledger().mutex);
  auto all = ledger().byAddress;
  lock.unlock();
  for (const auto &[address, weak] : all)
    if (auto memory = weak.lock(); memory && memory->owner == &device)
      memory->setInUse(false);
}

Memory::~Memory() {
  if (!size())
    return;
  std::lock_guard lock(ledger().mutex);
  ledger().byAddress.erase(address());
  ledger().use[owner->index()].reserved -= size();
}

bool Memory::inUse() const {
  std::lock_guard lock(ledger().mutex);
  return heldWhileInUse != nullptr;
}

void Memory::setInUse(bool used) {
  auto self = shared_from_this();
  std::lock_guard lock(ledger().mutex);
  if (used == (heldWhileInUse != nullptr))
    return;
  heldWhileInUse = used ? self : nullptr;
  MemoryUse &use = ledger().use[owner->index()];
  if (used)
    raise(use.used, use.peakUsed, size());
  else
    use.used -= size();
}

MemoryUse memoryUse(const Device &device) {
  std::lock_guard lock(ledger().mutex);
  return ledger().use[device.index()];
}

void resetPeak(const Device &device, size_t MemoryUse::*peak) {
  std::lock_guard lock(ledger().mutex);
  MemoryUse &use = ledger().use[device.index()];
  use.*peak = peak == &MemoryUse::peakUsed ? use.used : use.reserved;
}

} // namespace chip::graph
