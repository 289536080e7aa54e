// PTX's barrier objects in shared memory.
#include "Primitives.h"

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
