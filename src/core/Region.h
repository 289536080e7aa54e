// The memory at one end of a transfer.
#pragma once

#include "core/Command.h"

namespace chip {

struct Region {
  /// Checks that the box lies within one allocation, or starts outside all of them.
  Region(const void *start, const Extent &extent, const Pitch &pitch);

  /// In the mirror, for registered memory that has one.
  std::byte *address;
  /// Null for memory that no driver gave.
  Device *owner = nullptr;
  bool pageable = true, deviceOnly = false, managed = false;
  /// The host may touch it whenever no queued work does, and at full speed.
  bool hostReaches = true;
  /// Work on it needs a lease of its owner's Coherence.
  bool leased = false;

  /// Whether queues of `device` cannot take it.
  bool foreignTo(const Device &device) const { return owner && owner != &device && !hostReaches; }
};

/// Merges rows and slices that adjoin under all of `pitches`, and sets those that do not matter.
void flatten(Extent &extent, std::initializer_list<Pitch *> pitches);

inline size_t bytesOf(const Extent &extent) { return extent.rowBytes * extent.rows * extent.slices; }
inline Pitch densePitch(const Extent &extent) { return {extent.rowBytes, extent.rowBytes * extent.rows}; }

/// Of the row `index`, counting through all slices.
inline size_t rowOffset(const Extent &extent, const Pitch &pitch, size_t index) {
  return index / extent.rows * pitch.slice + index % extent.rows * pitch.row;
}

} // namespace chip
