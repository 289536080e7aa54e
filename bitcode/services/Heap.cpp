// The device heap: a bitmap that threads claim runs of. No thread ever waits for another.
#include "services/Services.h"

using chip::abi::Heap;
using chip::abi::heapGranuleBytes;

namespace {

CHIP_INLINE uint32_t nextWord(uint32_t granule) { return (granule | 31) + 1; }

/// The bits of [first, end) that lie in first's word.
CHIP_INLINE uint32_t bitsOf(uint32_t first, uint32_t end) {
  return ~0u << first % 32 & (end >= nextWord(first) ? ~0u : ~(~0u << end % 32));
}

CHIP_INLINE void clear(uint32_t first, uint32_t end) {
#pragma nounroll
  for (; first < end; first = nextWord(first))
    __atomic_fetch_and(&heapBitmapWord(first), ~bitsOf(first, end), __ATOMIC_RELAXED);
}

/// Takes [first, end) and returns 0, or else takes nothing and returns the next granule where a run could start.
CHIP_INLINE uint32_t claim(uint32_t first, uint32_t end) {
#pragma nounroll
  for (uint32_t granule = first; granule < end; granule = nextWord(granule)) {
    uint32_t wanted = bitsOf(granule, end), used = load(heapBitmapWord(granule));
    if (!(used & wanted)) {
      used = __atomic_fetch_or(&heapBitmapWord(granule), wanted, __ATOMIC_RELAXED);
      if (!(used & wanted))
        continue;
      __atomic_fetch_and(&heapBitmapWord(granule), ~(wanted & ~used), __ATOMIC_RELAXED);
    }
    clear(first, granule);
    return nextWord(granule) - (used == ~0u ? 0 : __builtin_clz(used & wanted));
  }
  return 0;
}

} // namespace

// An allocation's first granule holds its length in granules.
CHIP_EXPORT void *__chip_malloc(unsigned long size) {
  Heap &heap = *globalAt<Heap>(services().heap);
  uint32_t granules = heap.granules;
  if (size > uint64_t{granules - 1} * heapGranuleBytes)
    return nullptr;
  uint32_t length = 1 + (size + heapGranuleBytes - 1) / heapGranuleBytes;
  // Threads that allocate at once start at places that do not overlap.
  uint32_t first = add(heap.rover, length) % granules;
#pragma nounroll
  for (uint32_t searched = 0; searched <= granules;) {
    uint32_t next = length > granules - first ? granules : claim(first, first + length);
    if (!next) {
      __chip_fence(__CHIP_SCOPE_DEVICE);
      uint64_t address = heap.data + uint64_t{first} * heapGranuleBytes;
      *globalAt<uint32_t>(address) = length;
      return globalAt<char>(address + heapGranuleBytes);
    }
    searched += next - first;
    first = next < granules ? next : 0;
  }
  return nullptr;
}

CHIP_EXPORT void __chip_free(void *pointer) {
  const Heap &heap = *globalAt<Heap>(services().heap);
  uint64_t header = reinterpret_cast<uint64_t>(pointer) - heapGranuleBytes;
  uint64_t first = (header - heap.data) / heapGranuleBytes;
  if (first >= heap.granules)
    return;
  uint32_t length = *globalAt<uint32_t>(header);
  __chip_fence(__CHIP_SCOPE_DEVICE);
  if (length <= heap.granules - first)
    clear(first, first + length);
}
