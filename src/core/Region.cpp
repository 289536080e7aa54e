#include "core/Region.h"

#include "core/Coherence.h"
#include "core/Device.h"
#include "core/DeviceMemory.h"

#include <algorithm>

namespace chip {

/// From the first byte of the box to its last.
static size_t spanOf(const Extent &extent, const Pitch &pitch) {
  auto extend = [](size_t span, size_t count, size_t step) {
    require(count == 1 || step >= span, "a pitch is less than what it must step over", Status::InvalidPitchValue);
    size_t total;
    require(!__builtin_mul_overflow(count - 1, step, &total) && !__builtin_add_overflow(total, span, &total) &&
                total < size_t{1} << 47,
            "the size is too large");
    return total;
  };
  return extend(extend(extent.rowBytes, extent.rows, pitch.row), extent.slices, pitch.slice);
}

Region::Region(const void *start, const Extent &extent, const Pitch &pitch)
    : address(static_cast<std::byte *>(const_cast<void *>(start))) {
  require(start, "the pointer is null");
  size_t span = spanOf(extent, pitch);
  auto allocation = findAllocation(start);
  if (!allocation)
    return;
  if (span > allocation->bytesFrom(start)) {
    // What follows a registered range is ordinary memory.
    if (allocation->type == MemoryType::Registered)
      return;
    fail(Status::InvalidValue, span, " bytes do not fit in the ", allocation->bytesFrom(start),
         " that the allocation has from there on");
  }
  pageable = false;
  Device &device = *allocation->device;
  MemoryType type = allocation->type;
  if (type == MemoryType::Registered) {
    std::byte *mirror = device.coherence().findMirror(allocation->base);
    if (!mirror)
      return;
    address = mirror + (address - allocation->base);
    type = MemoryType::Pinned;
  }
  owner = &device;
  deviceOnly = type == MemoryType::Device;
  managed = type == MemoryType::Managed;
  bool handedOver = device.memory().handedOver(type);
  // Pinned memory that the runtime owns may be a mirror.
  leased =
      handedOver || allocation->type == MemoryType::Registered || (type == MemoryType::Pinned && allocation->internal);
  hostReaches = device.traits().sharesHostMemory || (type == MemoryType::Pinned && !handedOver);
}

void flatten(Extent &extent, std::initializer_list<Pitch *> pitches) {
  auto all = [&](auto holds) { return std::ranges::all_of(pitches, holds); };
  if (extent.rows == 1) {
    for (Pitch *pitch : pitches)
      pitch->row = pitch->slice;
    std::swap(extent.rows, extent.slices);
  }
  if (all([&](Pitch *pitch) { return pitch->slice == pitch->row * extent.rows; }))
    extent = {extent.rowBytes, extent.rows * extent.slices};
  if (extent.slices == 1 && all([&](Pitch *pitch) { return pitch->row == extent.rowBytes; }))
    extent = {extent.rowBytes * extent.rows};
  for (Pitch *pitch : pitches) {
    if (extent.rows == 1)
      pitch->row = extent.rowBytes;
    if (extent.slices == 1)
      pitch->slice = pitch->row * extent.rows;
  }
}

} // namespace chip
