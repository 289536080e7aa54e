#include "core/Mirror.h"

#include "support/Worker.h"

#include <cstring>

namespace chip {

Mirror::Mirror(const Allocation &registered)
    : original(registered.base), copy(*registered.device, MemoryType::Pinned, registered.bytes),
      common(original, original + registered.bytes) {
  std::memcpy(copy.data(), common.data(), common.size());
}

void Mirror::carry(const std::byte *from, std::byte *to) {
  constexpr size_t stretch = 256;
  forRanges(common.size(), 1, [&](size_t begin, size_t end) {
    for (; begin < end; begin += stretch) {
      size_t bytes = std::min(stretch, end - begin);
      if (std::memcmp(from + begin, &common[begin], bytes) == 0)
        continue;
      for (size_t i = begin; i < begin + bytes; i++)
        if (std::byte value = from[i]; value != common[i])
          to[i] = common[i] = value;
    }
  });
}

} // namespace chip
