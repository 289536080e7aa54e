// Fills and box copies of any shape, from the few shapes that drivers take.
#pragma once

#include "backend/Backend.h"

#include <functional>

namespace chip::backend {

/// Takes a pattern whose size is a power of two, to which `to` is aligned.
using AlignedFill = std::function<void(void *to, ByteView pattern, size_t bytes)>;

void fillAnyPattern(Commands &commands, void *to, ByteView pattern, size_t bytes, size_t maxPatternBytes,
                    const AlignedFill &fill);

/// Repeats a short pattern to `width` bytes, a power of two, for all but the ends of a large fill.
void fillWidely(void *to, ByteView pattern, size_t bytes, size_t width, const AlignedFill &fill);

struct Box {
  uint8_t *to;
  Pitch toPitch;
  const uint8_t *from;
  Pitch fromPitch;
  size_t rowBytes, rows, slices;

  bool empty() const { return rowBytes == 0 || rows == 0 || slices == 0; }
  size_t bytes() const { return rowBytes * rows * slices; }
  bool contiguous() const;
  /// One slice, with slice pitches that follow from its rows.
  Box slice(size_t index) const;
  /// Calls `copy(to, from, bytes)` for each row.
  template <class Copy> void forEachRow(Copy copy) const {
    for (size_t z = 0; z < slices; ++z)
      for (size_t y = 0; y < rows; ++y)
        copy(to + z * toPitch.slice + y * toPitch.row, from + z * fromPitch.slice + y * fromPitch.row, rowBytes);
  }
};

} // namespace chip::backend
