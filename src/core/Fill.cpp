#include "core/Coherence.h"
#include "core/Region.h"
#include "core/Stream.h"
#include "core/TransferKernel.h"
#include "core/Transfers.h"

#include <algorithm>
#include <utility>

namespace chip {
namespace {

Region regionOf(const FillCommand &fill) {
  Region region(fill.to, fill.extent, fill.pitch);
  require(!region.pageable, "the pointer is not in memory that the runtime knows");
  size_t row = fill.extent.rows > 1 ? fill.pitch.row : 0;
  require((reinterpret_cast<uintptr_t>(fill.to) | fill.extent.rowBytes | row) % fill.valueBytes == 0,
          "the memory is not aligned to the value's size");
  return region;
}

ByteView patternOf(const FillCommand &fill) {
  ByteView pattern(reinterpret_cast<const uint8_t *>(&fill.value), fill.valueBytes);
  return std::cmp_equal(std::ranges::count(pattern, pattern[0]), pattern.size()) &&
                 fill.extent.rowBytes > pattern.size()
             ? pattern.first(1)
             : pattern;
}

template <class Value> void fillWith(std::byte *to, size_t bytes, uint64_t value) {
  std::fill_n(reinterpret_cast<Value *>(to), bytes / sizeof(Value), static_cast<Value>(value));
}

void fillOnHost(const FillCommand &fill) {
  trace::Span span("fill", "fill");
  auto *to = static_cast<std::byte *>(fill.to);
  size_t unit = patternOf(fill).size(), rows = fill.extent.rows * fill.extent.slices;
  auto *fillBytes = unit == 1   ? fillWith<uint8_t>
                    : unit == 2 ? fillWith<uint16_t>
                    : unit == 4 ? fillWith<uint32_t>
                                : fillWith<uint64_t>;
  if (rows == 1)
    return forRanges(fill.extent.rowBytes / unit, unit,
                     [&](size_t begin, size_t end) { fillBytes(to + begin * unit, (end - begin) * unit, fill.value); });
  forRanges(rows, fill.extent.rowBytes, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; row++)
      fillBytes(to + rowOffset(fill.extent, fill.pitch, row), fill.extent.rowBytes, fill.value);
  });
}

/// Drivers fill only lines, so a box is its first row, doubled again and again.
void fillOnDevice(backend::Queue &queue, const FillCommand &fill) {
  auto *to = static_cast<std::byte *>(fill.to);
  const auto &[rowBytes, rows, slices] = fill.extent;
  queue.fill(to, patternOf(fill), rowBytes);
  for (size_t done = 1; done < rows; done *= 2)
    queue.copyBox(to + done * fill.pitch.row, fill.pitch, to, fill.pitch, rowBytes, std::min(done, rows - done), 1);
  for (size_t done = 1; done < slices; done *= 2)
    queue.copyBox(to + done * fill.pitch.slice, fill.pitch, to, fill.pitch, rowBytes, rows,
                  std::min(done, slices - done));
}

} // namespace

void validateTransfer(const FillCommand &fill) {
  if (!fill.extent.empty())
    regionOf(fill);
}

void submitFill(Timeline &timeline, FillCommand fill) {
  if (fill.extent.empty())
    return;
  Device &device = timeline.device();
  Region region = regionOf(fill);
  fill.to = region.address;
  flatten(fill.extent, {&fill.pitch});

  if (region.foreignTo(device)) {
    // Another device's memory is filled by that device.
    auto other = Stream::create(*region.owner, StreamKind::NonBlocking);
    other->wait(timeline.mark());
    other->submit(fill);
    return timeline.waitFor(other->mark());
  }
  bool now = region.hostReaches && timeline.idle();
  if (!now && region.owner != &device)
    return timeline.callOnHost([fill] { fillOnHost(fill); });
  auto lease = region.leased ? device.coherence().lend() : Coherence::Lease();
  if (now)
    fillOnHost(fill);
  else
    timeline.submit("fill", "fill", [&](backend::Queue &queue) {
      if (!region.deviceOnly || !device.transferKernel().submit(queue, fill))
        fillOnDevice(queue, fill);
    });
}

} // namespace chip
