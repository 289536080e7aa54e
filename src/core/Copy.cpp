#include "core/Coherence.h"
#include "core/DeviceMemory.h"
#include "core/Region.h"
#include "core/StreamSet.h"
#include "core/TransferKernel.h"
#include "core/Transfers.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace chip {
namespace {

/// Up to this much pageable memory is set aside, so that an asynchronous upload need not wait for its stream.
constexpr size_t snapshotLimit = 1 << 20;

bool contiguous(const CopyCommand &copy) { return copy.extent.rows == 1 && copy.extent.slices == 1; }

void copyBytes(void *to, const void *from, size_t bytes) {
  auto *target = static_cast<std::byte *>(to);
  const auto *source = static_cast<const std::byte *>(from);
  if (bytes < snapshotLimit || (target < source + bytes && source < target + bytes))
    std::memmove(to, from, bytes);
  else
    forRanges(bytes, 1, [&](size_t begin, size_t end) { std::memcpy(target + begin, source + begin, end - begin); });
}

template <class CopyRow> void forEachRow(const CopyCommand &copy, size_t begin, size_t end, CopyRow copyRow) {
  for (size_t row = begin; row < end; row++)
    copyRow(static_cast<std::byte *>(copy.to) + rowOffset(copy.extent, copy.toPitch, row),
            static_cast<const std::byte *>(copy.from) + rowOffset(copy.extent, copy.fromPitch, row),
            copy.extent.rowBytes);
}

void copyOnHost(const CopyCommand &copy) {
  trace::Span span("copy", "copy");
  if (contiguous(copy))
    return copyBytes(copy.to, copy.from, copy.extent.rowBytes);
  forRanges(copy.extent.rows * copy.extent.slices, copy.extent.rowBytes,
            [&](size_t begin, size_t end) { forEachRow(copy, begin, end, std::memmove); });
}

void copyByDriver(backend::Queue &queue, const CopyCommand &copy) {
  const auto &[rowBytes, rows, slices] = copy.extent;
  if (contiguous(copy))
    queue.copy(copy.to, copy.from, rowBytes);
  else
    queue.copyBox(copy.to, copy.toPitch, copy.from, copy.fromPitch, rowBytes, rows, slices);
}

void copyOnDevice(Timeline &timeline, const CopyCommand &copy, bool leased) {
  auto lease = leased ? timeline.device().coherence().lend() : Coherence::Lease();
  timeline.submit("copy", "copy", [&](backend::Queue &queue) { copyByDriver(queue, copy); });
}

void copyWithinDevice(Timeline &timeline, const CopyCommand &copy) {
  timeline.submit("copy", "copy", [&](backend::Queue &queue) {
    if (!timeline.device().transferKernel().submit(queue, copy))
      copyByDriver(queue, copy);
  });
}

/// For copies that no one driver can make.
void copyThroughHost(const CopyCommand &copy, const Region &to, const Region &from) {
  auto move = [](const Region &region, void *target, const void *source, size_t bytes) {
    if (region.deviceOnly)
      region.owner->streams().lastUpload.settle();
    auto lease = region.leased ? region.owner->coherence().lend() : Coherence::Lease();
    region.hostReaches ? copyBytes(target, source, bytes) : region.owner->copyNow(target, source, bytes);
    lease = {};
    // The stream's own synchronisation knows nothing of another device's memory.
    if (region.leased)
      region.owner->coherence().reclaim(true);
  };
  Bytes chunk(std::min<size_t>(copy.extent.rowBytes, 16 << 20));
  forEachRow(copy, 0, copy.extent.rows * copy.extent.slices, [&](auto *target, auto *source, size_t bytes) {
    for (size_t done = 0; done < bytes; done += chunk.size()) {
      size_t part = std::min(chunk.size(), bytes - done);
      move(from, chunk.data(), source + done, part);
      move(to, target + done, chunk.data(), part);
    }
  });
}

/// Drivers of discrete devices move pinned memory several times faster than pageable memory, small or large.
bool stagesCopies(Device &device) {
  return device.info().type != backend::DeviceType::Cpu && !device.memory().handedOver(MemoryType::Pinned);
}

void uploadSnapshot(Timeline &timeline, CopyCommand copy, bool leased) {
  struct Snapshot {
    Buffer pinned;
    Bytes pageable;
  };
  auto snapshot = std::make_shared<Snapshot>();
  void *address;
  if (stagesCopies(timeline.device())) {
    snapshot->pinned = Buffer(timeline.device(), MemoryType::Pinned, bytesOf(copy.extent));
    address = snapshot->pinned.data();
  } else {
    snapshot->pageable.resize(bytesOf(copy.extent));
    address = snapshot->pageable.data();
  }
  copyOnHost({address, copy.from, copy.extent, densePitch(copy.extent), copy.fromPitch});
  Retainer retainer(timeline, snapshot, bytesOf(copy.extent));
  copyOnDevice(timeline, {copy.to, address, copy.extent, copy.toPitch, densePitch(copy.extent)}, leased);
}

/// Moves a line or a plane through two pinned chunks, so that the host's threads work on one while the device works on
/// the other. An upload may still be under way when it returns.
void copyInStages(Timeline &timeline, const CopyCommand &copy, bool upload, bool leased) {
  size_t bytes = bytesOf(copy.extent), unit = contiguous(copy) ? 1 : copy.extent.rowBytes;
  size_t chunk = std::min(bytes, std::clamp<size_t>(std::bit_floor(bytes / 8), snapshotLimit, 16 << 20));
  chunk = std::max(chunk - chunk % unit, unit);
  size_t count = (bytes + chunk - 1) / chunk;
  auto stage = std::make_shared<Buffer>(timeline.device(), MemoryType::Pinned, std::min<size_t>(count, 2) * chunk);
  Retainer retainer(timeline, stage, stage->size());
  Marker moved[2];

  auto piece = [&](size_t index, bool first) -> CopyCommand {
    std::byte *slot = stage->data() + index % 2 * chunk;
    size_t done = index * chunk, size = std::min(chunk, bytes - done);
    Extent extent = contiguous(copy) ? Extent{size} : Extent{unit, size / unit};
    auto offset = [&](const Pitch &pitch) { return contiguous(copy) ? done : done / unit * pitch.row; };
    if (first)
      return {slot, static_cast<const std::byte *>(copy.from) + offset(copy.fromPitch), extent, densePitch(extent),
              copy.fromPitch};
    return {static_cast<std::byte *>(copy.to) + offset(copy.toPitch), slot, extent, copy.toPitch, densePitch(extent)};
  };
  auto deviceStep = [&](size_t index) {
    copyOnDevice(timeline, piece(index, !upload), leased);
    if (index + (upload ? 2 : 1) < count)
      moved[index % 2] = timeline.mark();
  };

  if (!upload)
    deviceStep(0);
  for (size_t index = 0; index < count; index++) {
    bool last = index + 1 == count;
    if (!upload && !last)
      deviceStep(index + 1);
    if (!upload && last)
      timeline.finish();
    moved[index % 2].await();
    copyOnHost(piece(index, upload));
    if (upload)
      deviceStep(index);
  }
}

} // namespace

void validateTransfer(const CopyCommand &copy) {
  if (copy.extent.empty())
    return;
  [[maybe_unused]] Region to(copy.to, copy.extent, copy.toPitch), from(copy.from, copy.extent, copy.fromPitch);
}

void submitCopy(Timeline &timeline, CopyCommand copy, Timing timing) {
  if (copy.extent.empty())
    return;
  Device &device = timeline.device();
  Region to(copy.to, copy.extent, copy.toPitch), from(copy.from, copy.extent, copy.fromPitch);
  copy.to = to.address;
  copy.from = from.address;
  flatten(copy.extent, {&copy.toPitch, &copy.fromPitch});

  bool leased = to.leased || from.leased, small = bytesOf(copy.extent) <= snapshotLimit;
  bool readsNow = timing != Timing::InOrder && from.pageable, writesNow = timing != Timing::InOrder && to.pageable;
  bool withinHost = timing != Timing::InOrder && !(to.deviceOnly || to.managed || from.deviceOnly || from.managed);
  bool waits = timing == Timing::Blocking || writesNow || withinHost || (readsNow && !small);
  bool stages = stagesCopies(device);
  // A GPU's driver may read memory that is not its own as soon as it is given the command.
  bool mayReadEarly = !from.owner && !readsNow && device.info().type != backend::DeviceType::Cpu;
  if (mayReadEarly && waits)
    timeline.finish();

  if (to.hostReaches && from.hostReaches && (waits || timeline.idle())) {
    timeline.finish();
    auto lease = leased ? device.coherence().lend() : Coherence::Lease();
    copyOnHost(copy);
  } else if (to.foreignTo(device) || from.foreignTo(device) || (mayReadEarly && !timeline.idle())) {
    timeline.callOnHost([=] { copyThroughHost(copy, to, from); });
    waits |= readsNow;
  } else if (readsNow && small && (stages || !waits)) {
    uint64_t earlier = timeline.end();
    uploadSnapshot(timeline, copy, leased);
    if (waits && to.deviceOnly && device.streams().lastUpload.leave(timeline, earlier))
      return (void)device.publish();
  } else if ((readsNow || writesNow) && stages && copy.extent.slices == 1) {
    copyInStages(timeline, copy, readsNow, leased);
    waits = timing == Timing::Blocking || writesNow;
  } else if (to.deviceOnly && from.deviceOnly) {
    copyWithinDevice(timeline, copy);
    // As in CUDA, the caller does not wait for what it cannot see.
    waits = false;
  } else {
    copyOnDevice(timeline, copy, leased);
  }
  if (waits) {
    timeline.finish();
    device.publish();
  }
}

} // namespace chip
