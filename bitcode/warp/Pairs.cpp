// Loads and stores of 16 bytes at once, for targets without them. A lock is a count that is odd during a store.
#include "Primitives.h"

using Half = unsigned long long;

CHIP_INLINE unsigned *lockOf(const Half *address, unsigned *locks) {
  return locks + unsigned(reinterpret_cast<uintptr_t>(address)) / 16 % __CHIP_PAIR_LOCKS;
}

CHIP_EXPORT void __chip_load_pair(const Half *address, Half *value, unsigned *locks) {
  unsigned *lock = lockOf(address, locks), before;
  do {
    before = __atomic_load_n(lock, __ATOMIC_RELAXED) & ~1u;
    __chip_fence(__CHIP_SCOPE_DEVICE);
    value[0] = __atomic_load_n(address, __ATOMIC_RELAXED);
    value[1] = __atomic_load_n(address + 1, __ATOMIC_RELAXED);
    __chip_fence(__CHIP_SCOPE_DEVICE);
  } while (__atomic_load_n(lock, __ATOMIC_RELAXED) != before);
}

CHIP_EXPORT void __chip_store_pair(Half *address, const Half *value, unsigned *locks) {
  unsigned *lock = lockOf(address, locks);
  for (bool stored = false; !stored;) {
    if (!(__atomic_fetch_or(lock, 1, __ATOMIC_RELAXED) & 1)) {
      __chip_fence(__CHIP_SCOPE_DEVICE);
      __atomic_store_n(address, value[0], __ATOMIC_RELAXED);
      __atomic_store_n(address + 1, value[1], __ATOMIC_RELAXED);
      __chip_fence(__CHIP_SCOPE_DEVICE);
      // Always true. An optimiser that knew so would move the stores behind the loop, where lanes in lock-step wait.
      stored = __atomic_fetch_add(lock, 1, __ATOMIC_RELAXED) & 1;
    }
  }
}
