#include "backend/common/Transfers.h"

#include <algorithm>
#include <bit>

namespace chip::backend {

void fillAnyPattern(Commands &commands, void *to, ByteView pattern, size_t bytes, size_t maxPatternBytes,
                    const AlignedFill &fill) {
  if (bytes == 0)
    return;
  size_t size = pattern.size();
  if (std::has_single_bit(size) && size <= maxPatternBytes && reinterpret_cast<uintptr_t>(to) % size == 0)
    return fill(to, pattern, bytes);

  // A copy from `pattern` would run after its owner has freed it, so fills write the first instance.
  auto *start = static_cast<uint8_t *>(to);
  for (size_t i = 0; i < size; ++i)
    fill(start + i, pattern.subspan(i, 1), 1);
  for (size_t done = size; done < bytes; done *= 2)
    commands.copy(start + done, start, std::min(done, bytes - done));
}

void fillWidely(void *to, ByteView pattern, size_t bytes, size_t width, const AlignedFill &fill) {
  constexpr size_t worthSplitting = 1 << 20;
  size_t head = -reinterpret_cast<uintptr_t>(to) % width, tail = (bytes - head) % width;
  if (pattern.size() >= width || bytes < (head || tail ? worthSplitting : width))
    return fill(to, pattern, bytes);
  Bytes wide;
  while (wide.size() < width)
    wide.insert(wide.end(), pattern.begin(), pattern.end());
  auto *start = static_cast<uint8_t *>(to);
  if (head)
    fill(start, pattern, head);
  fill(start + head, wide, bytes - head - tail);
  if (tail)
    fill(start + bytes - tail, pattern, tail);
}

bool Box::contiguous() const {
  auto dense = [&](Pitch pitch) {
    return (rows == 1 || pitch.row == rowBytes) && (slices == 1 || pitch.slice == rowBytes * rows);
  };
  return dense(toPitch) && dense(fromPitch);
}

Box Box::slice(size_t index) const {
  auto flat = [&](Pitch pitch) {
    size_t row = rows == 1 ? rowBytes : pitch.row;
    return Pitch{row, row * rows};
  };
  return {
      to + index * toPitch.slice, flat(toPitch), from + index * fromPitch.slice, flat(fromPitch), rowBytes, rows, 1};
}

} // namespace chip::backend
