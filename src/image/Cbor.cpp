#include "image/Cbor.h"

namespace chip {

bool isShallowCbor(ByteView bytes) {
  enum Major { Binary = 2, Text, Array, Map, Tag, Simple };
  constexpr unsigned firstWide = 24, lastWide = 27;
  std::vector<uint64_t> itemsLeft{1};
  for (size_t next = 0;;) {
    while (!itemsLeft.empty() && itemsLeft.back() == 0)
      itemsLeft.pop_back();
    if (itemsLeft.empty() || next == bytes.size())
      return itemsLeft.empty() && next == bytes.size();
    itemsLeft.back()--;
    unsigned major = bytes[next] >> 5, minor = bytes[next] & 31;
    size_t width = minor < firstWide ? 0 : size_t{1} << (minor - firstWide);
    if (minor > lastWide || width > bytes.size() - ++next)
      return false;
    if (major == Tag || (major == Simple && width))
      return false;
    uint64_t count = width ? 0 : minor;
    while (width--)
      count = count << 8 | bytes[next++];
    if (major < Binary || major > Map)
      continue;
    if (count > bytes.size() - next || itemsLeft.size() > maxCborDepth)
      return false;
    if (major <= Text)
      next += count;
    else
      itemsLeft.push_back(major == Map ? 2 * count : count);
  }
}

} // namespace chip
