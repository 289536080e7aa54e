// Atomic functions. They are relaxed, and every scope gets the widest.
#pragma once

#include "../builtins.h"
#include "../vector_types.h"

namespace __chip {

template <class T> __CHIP_DEVICE T compare_exchange(T *address, T expected, T desired) {
  __atomic_compare_exchange(address, &expected, &desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}
template <class T> __CHIP_DEVICE T exchange(T *address, T value) {
  T before;
  __atomic_exchange(address, &value, &before, __ATOMIC_RELAXED);
  return before;
}

/// Replaces a value of at most four bytes by `change(value)`, through the word around it, and returns the old one.
template <class T, class Change> __CHIP_DEVICE T update(T *address, Change change) {
  unsigned offset = sizeof(T) < 4 ? unsigned((__SIZE_TYPE__)address % 4) : 0;
  unsigned *word = (unsigned *)((char *)address - offset), mask = ~0u >> (32 - 8 * sizeof(T)) << 8 * offset;
  for (unsigned seen = __atomic_load_n(word, __ATOMIC_RELAXED);;) {
    T before = T(seen >> 8 * offset);
    unsigned found = compare_exchange(word, seen, (seen & ~mask) | (unsigned(change(before)) << 8 * offset & mask));
    if (found == seen)
      return before;
    seen = found;
  }
}

} // namespace __chip

#define __CHIP_ATOMIC_SCOPES(name, T, parameters, result)                                                              \
  __CHIP_YIELDING __CHIP_DEVICE T name parameters { return result; }                                                   \
  __CHIP_YIELDING __CHIP_DEVICE T name##_block parameters { return result; }                                           \
  __CHIP_YIELDING __CHIP_DEVICE T name##_system parameters { return result; }
#define __CHIP_ATOMIC(name, T, result) __CHIP_ATOMIC_SCOPES(name, T, (T * address, T value), result)
#define __CHIP_FETCH(name, op, T) __CHIP_ATOMIC(name, T, __atomic_fetch_##op(address, value, __ATOMIC_RELAXED))
#define __CHIP_NUMBER_ATOMICS(T)                                                                                       \
  __CHIP_FETCH(atomicAdd, add, T)                                                                                      \
  __CHIP_ATOMIC(atomicSub, T, __atomic_fetch_add(address, -value, __ATOMIC_RELAXED))                                   \
  __CHIP_FETCH(atomicMin, min, T)                                                                                      \
  __CHIP_FETCH(atomicMax, max, T)                                                                                      \
  __CHIP_ATOMIC(atomicExch, T, __chip::exchange(address, value))                                                       \
  __CHIP_ATOMIC_SCOPES(atomicCAS, T, (T * address, T expected, T value),                                               \
                       __chip::compare_exchange(address, expected, value))
#define __CHIP_INTEGER_ATOMICS(T)                                                                                      \
  __CHIP_NUMBER_ATOMICS(T)                                                                                             \
  __CHIP_FETCH(atomicAnd, and, T) __CHIP_FETCH(atomicOr, or, T) __CHIP_FETCH(atomicXor, xor, T)

__CHIP_INTEGER_ATOMICS(int)
__CHIP_INTEGER_ATOMICS(unsigned)
__CHIP_INTEGER_ATOMICS(unsigned long)
__CHIP_INTEGER_ATOMICS(long long)
__CHIP_INTEGER_ATOMICS(unsigned long long)
__CHIP_ATOMIC(atomicInc, unsigned, __chip_atomic_increment(address, value))
__CHIP_ATOMIC(atomicDec, unsigned, __chip_atomic_decrement(address, value))

__CHIP_YIELDING __CHIP_DEVICE unsigned short atomicCAS(unsigned short *address, unsigned short expected,
                                                       unsigned short value) {
  return __chip::update(address, [=](unsigned short before) { return before == expected ? value : before; });
}

#ifdef __HIPCC__
#define __CHIP_REAL_ATOMIC(op, T)                                                                                      \
  __CHIP_YIELDING __CHIP_DEVICE T safeAtomic##op(T *address, T value) { return atomic##op(address, value); }           \
  __CHIP_YIELDING __CHIP_DEVICE T unsafeAtomic##op(T *address, T value) { return atomic##op(address, value); }
#define __CHIP_REAL_ATOMICS(T)                                                                                         \
  __CHIP_NUMBER_ATOMICS(T) __CHIP_REAL_ATOMIC(Add, T) __CHIP_REAL_ATOMIC(Min, T) __CHIP_REAL_ATOMIC(Max, T)
__CHIP_INTEGER_ATOMICS(long)
__CHIP_REAL_ATOMICS(float)
__CHIP_REAL_ATOMICS(double)
__CHIP_YIELDING __CHIP_DEVICE void atomicAddNoRet(float *address, float value) { atomicAdd(address, value); }
#undef __CHIP_REAL_ATOMICS
#undef __CHIP_REAL_ATOMIC
#else
__CHIP_FETCH(atomicAdd, add, float)
__CHIP_FETCH(atomicAdd, add, double)
__CHIP_ATOMIC(atomicExch, float, __chip::exchange(address, value))
#endif
// Each element is added atomically, but not the whole.
__CHIP_ATOMIC(atomicAdd, float2, make_float2(atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)))
__CHIP_ATOMIC(atomicAdd, float4,
              make_float4(atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y),
                          atomicAdd(&address->z, value.z), atomicAdd(&address->w, value.w)))

#undef __CHIP_INTEGER_ATOMICS
#undef __CHIP_NUMBER_ATOMICS
#undef __CHIP_FETCH
#undef __CHIP_ATOMIC
#undef __CHIP_ATOMIC_SCOPES
