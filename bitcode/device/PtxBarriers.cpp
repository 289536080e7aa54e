// PTX's barrier objects and its barriers for a part of a block, in shared memory.
#include "Primitives.h"
#include "chip/device/atomics.h"

namespace {

constexpr unsigned phaseBit = 1u << 31;

struct Barrier {
  /// The phase bit, and the arrivals that this phase still waits for.
  unsigned state;
  unsigned expected;
};

} // namespace

CHIP_EXPORT void __chip_ptx_mbarrier_init(Barrier *barrier, unsigned count) { *barrier = {count, count}; }

/// Returns the state before.
CHIP_EXPORT unsigned __chip_ptx_mbarrier_arrive(Barrier *barrier, unsigned count, int leaves) {
  if (leaves)
    __atomic_fetch_sub(&barrier->expected, count, __ATOMIC_RELAXED);
  __chip_fence(__CHIP_SCOPE_BLOCK);
  unsigned before = __atomic_fetch_sub(&barrier->state, count, __ATOMIC_RELAXED);
  if (count && (before & ~phaseBit) == count) {
    __chip_fence(__CHIP_SCOPE_BLOCK);
    __atomic_fetch_add(&barrier->state, phaseBit + __atomic_load_n(&barrier->expected, __ATOMIC_RELAXED),
                       __ATOMIC_RELAXED);
  }
  return before;
}

/// Whether the phase that `state` belongs to has ended.
CHIP_EXPORT int __chip_ptx_mbarrier_passed(Barrier *barrier, unsigned state) {
  bool passed = (__atomic_load_n(&barrier->state, __ATOMIC_RELAXED) ^ state) & phaseBit;
  __chip_fence(__CHIP_SCOPE_BLOCK);
  return passed;
}

/// The counter's low half has the threads that have arrived, and its high half the number of completed rounds.
CHIP_EXPORT void __chip_ptx_named_barrier(unsigned *counter, unsigned threads, int waits) {
  __chip_fence(__CHIP_SCOPE_BLOCK);
  if (__chip_lane_id() == unsigned(__builtin_ctz(__chip_ballot(~0u, 1)))) {
    unsigned before = __chip::update(counter, [=](unsigned count) {
      return count % 0x10000 + chip::abi::warpSize < threads ? count + chip::abi::warpSize : (count | 0xffff) + 1;
    });
    while (waits && __atomic_load_n(counter, __ATOMIC_RELAXED) >> 16 == before >> 16)
      __chip_sleep(0);
  }
  __chip_sync_warp(~0u);
  __chip_fence(__CHIP_SCOPE_BLOCK);
}
