#include "core/Coherence.h"

#include "core/StreamSet.h"

#include <algorithm>

namespace chip {

void Coherence::add(std::byte *allocation, size_t bytes) {
  std::lock_guard lock(mutex);
  if (!queue)
    queue = device.context().createQueue(leastPriority);
  queue->giveToHost(allocation, bytes);
  queue->finish();
  handovers[allocation] = {bytes, true};
  noteChange();
}

void Coherence::remove(std::byte *allocation) {
  std::lock_guard lock(mutex);
  bool withHost = handovers.extract(allocation).mapped().withHost;
  noteChange();
  if (withHost) {
    queue->giveToDevice(allocation);
    queue->finish();
  }
}

std::byte *Coherence::addMirror(const Allocation &registered) {
  if (std::byte *existing = findMirror(registered.base))
    return existing;
  // Queued copies still use the original.
  device.drain();
  auto mirror = std::make_unique<Mirror>(registered);
  std::lock_guard lock(mutex);
  auto entry = mirrors.try_emplace(registered.base, std::move(mirror)).first;
  noteChange();
  return entry->second->deviceAddress();
}

std::byte *Coherence::findMirror(const std::byte *registered) {
  std::lock_guard lock(mutex);
  auto entry = mirrors.find(registered);
  return entry == mirrors.end() ? nullptr : entry->second->deviceAddress();
}

void Coherence::removeMirror(const std::byte *registered) {
  // Destroyed after the lock, because its memory may be among the handovers.
  decltype(mirrors)::node_type removed;
  std::lock_guard lock(mutex);
  removed = mirrors.extract(registered);
  noteChange();
}

void Coherence::hand(bool toHost) {
  bool any = false;
  for (auto &[allocation, handover] : handovers) {
    if (handover.withHost == toHost)
      continue;
    if (toHost)
      queue->giveToHost(allocation, handover.bytes);
    else
      queue->giveToDevice(allocation);
    handover.withHost = toHost;
    any = true;
  }
  if (any)
    queue->finish();
}

Coherence::Lease Coherence::lendAll() {
  Lease lease(mutex);
  lent = true;
  for (auto &[original, mirror] : mirrors)
    mirror->push();
  hand(false);
  return lease;
}

bool Coherence::awaitStreams(bool wait) {
  for (Timeline &timeline : device.streams()) {
    Marker end = timeline.mark();
    if (timeline.mayBeHeld() && hostCallsPending)
      continue;
    // Resources that are released on the way may need this object's lock, so the timeline is not told.
    if (end.signal && wait)
      end.signal->wait();
    else if (end.signal && !end.signal->reached())
      return false;
  }
  return true;
}

bool Coherence::reclaimAll(bool wait) {
  std::lock_guard lock(mutex);
  if (!handovers.empty() && !awaitStreams(wait))
    return false;
  hand(true);
  // Streams that still run may write more to the mirrors.
  bool busy = false;
  for (Timeline &timeline : device.streams())
    busy |= !timeline.idle();
  for (auto &[original, mirror] : mirrors)
    mirror->pull();
  lent = busy && !mirrors.empty();
  return true;
}

} // namespace chip
