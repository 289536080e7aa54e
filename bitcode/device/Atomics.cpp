// The wrapping counters, for which SPIR-V has no instruction.
#include "chip/device/atomics.h"
#include "Primitives.h"

CHIP_EXPORT unsigned __chip_atomic_increment(unsigned *address, unsigned limit) {
  if (limit == ~0u)
    return atomicAdd(address, 1u);
  return __chip::update(address, [=](unsigned value) { return value >= limit ? 0 : value + 1; });
}

CHIP_EXPORT unsigned __chip_atomic_decrement(unsigned *address, unsigned limit) {
  if (limit == ~0u)
    return atomicSub(address, 1u);
  return __chip::update(address, [=](unsigned value) { return value == 0 || value > limit ? limit : value - 1; });
}
