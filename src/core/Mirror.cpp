#include "core/Mirror.h"

#include "support/Worker.h"

#include <cstring>

namespace chip {
namespace {

/// Calls `use` with the index of each byte of [begin, end) in which `now` differs from `common`.
template <class Use>
void forChanges(const std::byte *now, const std::vector<std::byte> &common, size_t begin, size_t end, Use use) {
  constexpr size_t stretch = 256;
  for (; begin < end; begin += stretch) {
    size_t bytes = std::min(stretch, end - begin);
    if (std::memcmp(now + begin, &common[begin], bytes) == 0)
      continue;
    for (size_t i = begin; i < begin + bytes; i++)
      if (now[i] != common[i])
        use(i);
  }
}

void carry(const std::byte *from, std::byte *to, std::vector<std::byte> &common) {
  forRanges(common.size(), 1, [&](size_t begin, size_t end) {
    forChanges(from, common, begin, end, [&](size_t i) { to[i] = common[i] = from[i]; });
  });
}

} // namespace

Mirror::Mirror(const Allocation &registered)
    : original(registered.base), copy(*registered.device, MemoryType::Pinned, registered.bytes),
      common(original, original + registered.bytes) {
  std::memcpy(copy.data(), common.data(), common.size());
}

void Mirror::push() { carry(original, copy.data(), common); }
void Mirror::pull() { carry(copy.data(), original, common); }

BufferMirror::BufferMirror(backend::Queue &queue, std::byte *address, size_t bytes)
    : queue(queue), address(address), common(bytes), transit(bytes) {
  static constexpr uint8_t zero[1] = {};
  std::memset(address, 0, bytes);
  queue.fill(address, zero, bytes);
  queue.finish();
}

void BufferMirror::push(bool inUse) {
  // A command for each changed byte would take for ever, so those between two near changes go along.
  size_t reach = inUse ? 16 : 1 << 20, begin = 0, end = 0;
  auto send = [&] { queue.copy(address + begin, &common[begin], end - begin); };
  forChanges(address, common, 0, common.size(), [&](size_t i) {
    if (end && i >= end + reach)
      send();
    if (!end || i >= end + reach)
      begin = i;
    common[i] = address[i];
    end = i + 1;
  });
  if (end) {
    send();
    queue.finish();
  }
}

void BufferMirror::pull() {
  queue.copy(transit.data(), address, transit.size());
  queue.finish();
  carry(transit.data(), address, common);
}

} // namespace chip
