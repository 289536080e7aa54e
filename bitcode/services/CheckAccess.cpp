// For CHIP_SANITIZE=memory.
#include "services/Services.h"

/// Whether the byte is a part of the heap that malloc has not given out.
CHIP_EXPORT int __chip_is_free_heap(uint64_t address) {
  const auto &heap = *globalAt<const chip::abi::Heap>(services().heap);
  uint64_t granule = (address - heap.data) / chip::abi::heapGranuleBytes;
  return granule < heap.granules && !(load(heapBitmapWord(granule)) >> granule % 32 & 1);
}

/// Whether the bytes lie within one allocation.
CHIP_EXPORT int __chip_is_allocated(uint64_t address, uint64_t bytes) {
  const auto *table = globalAt<const chip::abi::AllocationTable>(__chip_launch_info()->allocations);
  const auto *range = table->ranges;
  // The same number of steps for every address, so that threads stay together.
  for (uint64_t count = table->count; count > 1; count -= count / 2)
    range += range[count / 2].start <= address ? count / 2 : 0;
  return (range->start <= address) & (address < range->end) & (bytes <= range->end - address);
}
