// The atomics for which SPIR-V has no instruction.
#include "chip/device/atomics.h"
#include "Primitives.h"
#include "chip/narrow/formats.h"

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

template <class Bits> CHIP_INLINE unsigned add(void *address, unsigned value, int count) {
  using __chip::bits16;
  auto sum = [](bits16 a, bits16 b) -> unsigned { return Bits::nearest(Bits::widen(a) + Bits::widen(b)); };
  if (count == 1)
    return __chip::update(static_cast<bits16 *>(address), [=](bits16 old) { return sum(old, value); });
  return __chip::update(static_cast<unsigned *>(address),
                        [=](unsigned old) { return sum(old, value) | sum(old >> 16, value >> 16) << 16; });
}

CHIP_EXPORT unsigned __chip_atomic_add_half(void *address, unsigned value, int count) {
  return add<__chip::half_bits>(address, value, count);
}
CHIP_EXPORT unsigned __chip_atomic_add_bfloat16(void *address, unsigned value, int count) {
  return add<__chip::bfloat16_bits>(address, value, count);
}
