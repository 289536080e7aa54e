#include "core/Coherence.h"

#include "core/StreamSet.h"

#include <algorithm>

namespace chip {

void Coherence::add(std::byte *allocation, size_t bytes) {
  std::lock_guard lock(mutex);
  if (!queue)
    queue = device.context().createQueue(leastPriority);
  if (device.traits().mirrorsBuffers) {
    buffers.try_emplace(allocation, *queue, allocation, bytes);
  } else {
    queue->giveToHost(allocation, bytes);
    queue->finish();
    handovers[allocation] = {bytes, true};
  }
  noteChange();
}

void Coherence::remove(std::byte *allocation) {
  std::lock_guard lock(mutex);
  buffers.erase(allocation);
  auto removed = handovers.extract(allocation);
  noteChange();
  if (removed && removed.mapped().withHost) {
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
  // A CPU's memory stays where it is.
  if (patient && !handovers.empty() && !insideHostCall() && device.info().type != backend::DeviceType::Cpu)
    patient = visitEnded.wait_for(lease, std::chrono::seconds(1), [&] { return !visitors; });
  bool inUse = lent.exchange(true);
  for (auto &[original, mirror] : mirrors)
    mirror->push();
  for (auto &[address, buffer] : buffers)
    buffer.push(inUse);
  hand(false);
  return lease;
}

bool Coherence::awaitStreams(bool wait) {
  // Resources that are released on the way may need this object's lock, so the timelines are not told.
  for (Timeline &timeline : device.streams()) {
    auto end = timeline.runnableEnd();
    if (end && wait)
      end->wait();
    else if (end && !end->reached())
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
  for (auto &[address, buffer] : buffers)
    buffer.pull();
  for (auto &[original, mirror] : mirrors)
    mirror->pull();
  lent = busy && !(mirrors.empty() && buffers.empty());
  return true;
}

void Coherence::visit(const std::function<void()> &call) {
  {
    std::lock_guard lock(mutex);
    visitors++;
  }
  auto leave = whenReleased([this] {
    std::lock_guard lock(mutex);
    if (--visitors == 0)
      patient = true;
    visitEnded.notify_all();
  });
  reclaim(true);
  call();
}

} // namespace chip
