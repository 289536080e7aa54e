#pragma once

#include "Primitives.h"

template <class T> CHIP_INLINE T *globalAt(uint64_t address) {
  return (T *)reinterpret_cast<__attribute__((address_space(1))) T *>(address);
}

CHIP_INLINE chip::abi::Services &services() { return *globalAt<chip::abi::Services>(__chip_launch_info()->services); }

CHIP_INLINE uint32_t load(const uint32_t &word) { return __atomic_load_n(&word, __ATOMIC_RELAXED); }
CHIP_INLINE uint32_t add(uint32_t &word, uint32_t value) { return __atomic_fetch_add(&word, value, __ATOMIC_RELAXED); }

/// Holds the bit that says whether a granule of the heap is in use.
CHIP_INLINE uint32_t &heapBitmapWord(uint32_t granule) {
  return globalAt<uint32_t>(services().heap + sizeof(chip::abi::Heap))[granule / 32];
}

/// A plain store, because atomics on host memory are slow or unsafe across a bus.
CHIP_INLINE void ringDoorbell() {
  if (uint64_t doorbell = services().doorbell)
    *globalAt<uint32_t>(doorbell) = 1;
}
