// Shuffles, votes, matches and reductions within a warp.
#pragma once

#include "../builtins.h"
#include "../qualifiers.h"

namespace __chip {

/// A set of lanes. HIP's has room for 64, of which a warp uses the first 32.
#ifdef __HIPCC__
typedef unsigned long long lanes;
#else
typedef unsigned lanes;
#endif

/// Any trivially copyable value, as the words that warp operations move.
template <class T> struct words {
  static constexpr unsigned count = (sizeof(T) + 3) / 4;
  unsigned word[count];
  __CHIP_DEVICE explicit words(const T &value) : word{} { __builtin_memcpy(word, &value, sizeof(T)); }
};

template <class T> __CHIP_DEVICE T shuffle(lanes mask, T value, unsigned operand, int width, int mode) {
  words<T> parts(value);
#pragma unroll
  for (unsigned i = 0; i < parts.count; i++)
    parts.word[i] = __chip_shuffle(unsigned(mask), parts.word[i], operand, unsigned(width), mode);
  __builtin_memcpy((void *)&value, parts.word, sizeof(T));
  return value;
}

template <class T> __CHIP_DEVICE unsigned match_any(lanes mask, T value) {
  words<T> parts(value);
  unsigned matches = __chip_match_any(unsigned(mask), parts.word[0]);
#pragma unroll
  for (unsigned i = 1; i < parts.count; i++)
    matches &= __chip_match_any(unsigned(mask), parts.word[i]);
  return matches;
}

template <class T> __CHIP_DEVICE lanes match_all(lanes mask, T value, int *all) {
  unsigned matches = match_any(mask, value);
  *all = matches == __chip_ballot(unsigned(mask), 1);
  return *all ? matches : 0;
}

} // namespace __chip

__CHIP_YIELDING __CHIP_DEVICE __chip::lanes __activemask() { return __chip_active_mask(); }
__CHIP_YIELDING __CHIP_DEVICE void __syncwarp(__chip::lanes mask = ~0u) { __chip_sync_warp(unsigned(mask)); }

__CHIP_YIELDING __CHIP_DEVICE __chip::lanes __ballot_sync(__chip::lanes mask, int predicate) {
  return __chip_ballot(unsigned(mask), predicate != 0);
}
__CHIP_YIELDING __CHIP_DEVICE int __any_sync(__chip::lanes mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
__CHIP_YIELDING __CHIP_DEVICE int __all_sync(__chip::lanes mask, int predicate) {
  return __ballot_sync(mask, !predicate) == 0;
}
__CHIP_YIELDING __CHIP_DEVICE int __uni_sync(__chip::lanes mask, int predicate) {
  return __all_sync(mask, predicate) | !__any_sync(mask, predicate);
}

// The forms without a mask act on the lanes that reach them together.
__CHIP_YIELDING __CHIP_DEVICE __chip::lanes __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }
__CHIP_YIELDING __CHIP_DEVICE int __any(int predicate) { return __any_sync(__activemask(), predicate); }
__CHIP_YIELDING __CHIP_DEVICE int __all(int predicate) { return __all_sync(__activemask(), predicate); }

// The parentheses hide the name from the macros that programs for older HIP define before including hip_fp16.h.
#define __CHIP_SHUFFLE(name, mode, Operand, T)                                                                         \
  __CHIP_YIELDING __CHIP_DEVICE T(name##_sync)(__chip::lanes mask, T value, Operand operand, int width = 32) {         \
    return __chip::shuffle(mask, value, unsigned(operand), width, mode);                                               \
  }                                                                                                                    \
  __CHIP_YIELDING __CHIP_DEVICE T name(T value, Operand operand, int width = 32) {                                     \
    return __chip::shuffle(__chip_active_mask(), value, unsigned(operand), width, mode);                               \
  }
#define __CHIP_SHUFFLES(T)                                                                                             \
  __CHIP_SHUFFLE(__shfl, __CHIP_SHUFFLE_INDEX, int, T)                                                                 \
  __CHIP_SHUFFLE(__shfl_up, __CHIP_SHUFFLE_UP, unsigned, T)                                                            \
  __CHIP_SHUFFLE(__shfl_down, __CHIP_SHUFFLE_DOWN, unsigned, T)                                                        \
  __CHIP_SHUFFLE(__shfl_xor, __CHIP_SHUFFLE_XOR, int, T)
__CHIP_SHUFFLES(int)
__CHIP_SHUFFLES(unsigned)
__CHIP_SHUFFLES(long)
__CHIP_SHUFFLES(unsigned long)
__CHIP_SHUFFLES(long long)
__CHIP_SHUFFLES(unsigned long long)
__CHIP_SHUFFLES(float)
__CHIP_SHUFFLES(double)

template <class T> __CHIP_DEVICE __chip::lanes __match_any_sync(__chip::lanes mask, T value) {
  return __chip::match_any(mask, value);
}
template <class T> __CHIP_DEVICE __chip::lanes __match_all_sync(__chip::lanes mask, T value, int *all) {
  return __chip::match_all(mask, value, all);
}

#define __CHIP_REDUCE(name, op, T)                                                                                     \
  __CHIP_YIELDING __CHIP_DEVICE T __reduce_##name##_sync(__chip::lanes mask, T value) {                                \
    return (T)__chip_reduce(unsigned(mask), unsigned(value), __CHIP_REDUCE_##op);                                      \
  }
__CHIP_REDUCE(add, ADD, int)
__CHIP_REDUCE(min, MIN, int)
__CHIP_REDUCE(max, MAX, int)
__CHIP_REDUCE(add, ADD, unsigned)
__CHIP_REDUCE(min, UMIN, unsigned)
__CHIP_REDUCE(max, UMAX, unsigned)
__CHIP_REDUCE(and, AND, unsigned)
__CHIP_REDUCE(or, OR, unsigned)
__CHIP_REDUCE(xor, XOR, unsigned)
#undef __CHIP_REDUCE

#ifdef __HIPCC__
template <class T> __CHIP_DEVICE __chip::lanes __match_any(T value) { return __match_any_sync(__activemask(), value); }
template <class T> __CHIP_DEVICE __chip::lanes __match_all(T value, int *all) {
  return __match_all_sync(__activemask(), value, all);
}
__CHIP_YIELDING __CHIP_DEVICE __chip::lanes __ballot64(int predicate) { return __ballot(predicate); }
__CHIP_YIELDING __CHIP_DEVICE unsigned __lane_id() { return __chip_lane_id(); }
__CHIP_YIELDING __CHIP_DEVICE __chip::lanes __lanemask_eq() { return 1u << __chip_lane_id(); }
__CHIP_YIELDING __CHIP_DEVICE __chip::lanes __lanemask_lt() { return ~(~0u << __chip_lane_id()); }
__CHIP_YIELDING __CHIP_DEVICE __chip::lanes __lanemask_gt() { return ~1u << __chip_lane_id(); }
#endif
