// The DPX intrinsics: minima and maxima of words, or of both halves of words, joined with a sum or a clamp at zero.
#pragma once

#include "../qualifiers.h"

namespace __chip {

/// `Part` is what a word holds one or two of. A tie goes to `a`.
template <class Part, bool Greater> struct extremes {
  static constexpr bool paired = sizeof(Part) == 2;

  static __CHIP_HOST_DEVICE bool wins(unsigned a, unsigned b) {
    return Greater ? Part(a) >= Part(b) : Part(a) <= Part(b);
  }
  static __CHIP_HOST_DEVICE unsigned pick(unsigned a, unsigned b) {
    unsigned low = wins(a, b) ? a : b;
    return paired ? (low & 0xffff) | ((wins(a >> 16, b >> 16) ? a : b) & 0xffff0000) : low;
  }
  static __CHIP_HOST_DEVICE unsigned add(unsigned a, unsigned b) {
    return paired ? ((a + b) & 0xffff) | ((a & 0xffff0000) + (b & 0xffff0000)) : a + b;
  }
};

} // namespace __chip

#define __CHIP_EXTREME(Word, name, parameters, result)                                                                 \
  __CHIP_YIELDING __CHIP_HOST_DEVICE Word name parameters { return (Word)(result); }
#define __CHIP_EXTREMES(order, type, Word, ...)                                                                        \
  __CHIP_EXTREME(Word, __vi##order##3_##type, (Word a, Word b, Word c),                                                \
                 (__VA_ARGS__::pick(__VA_ARGS__::pick(a, b), c)))                                                      \
  __CHIP_EXTREME(Word, __viadd##order##_##type, (Word a, Word b, Word c),                                              \
                 (__VA_ARGS__::pick(__VA_ARGS__::add(a, b), c)))
#define __CHIP_CLAMPED(order, type, Word, Part, greater)                                                               \
  __CHIP_EXTREME(Word, __vi##order##_##type##_relu, (Word a, Word b),                                                  \
                 (__chip::extremes<Part, true>::pick(__chip::extremes<Part, greater>::pick(a, b), 0)))                 \
  __CHIP_EXTREME(Word, __vi##order##3_##type##_relu, (Word a, Word b, Word c),                                         \
                 (__chip::extremes<Part, true>::pick(__vi##order##3_##type(a, b, c), 0)))                              \
  __CHIP_EXTREME(Word, __viadd##order##_##type##_relu, (Word a, Word b, Word c),                                       \
                 (__chip::extremes<Part, true>::pick(__viadd##order##_##type(a, b, c), 0)))
#define __CHIP_OF_WORDS(order, type, Word, ...)                                                                        \
  __CHIP_EXTREMES(order, type, Word, __VA_ARGS__)                                                                      \
  __CHIP_EXTREME(Word, __vib##order##_##type, (Word a, Word b, bool *first),                                           \
                 (*first = __VA_ARGS__::wins(a, b), __VA_ARGS__::pick(a, b)))
#define __CHIP_OF_HALVES(order, type, ...)                                                                             \
  __CHIP_EXTREMES(order, type, unsigned, __VA_ARGS__)                                                                  \
  __CHIP_EXTREME(                                                                                                      \
      unsigned, __vib##order##_##type, (unsigned a, unsigned b, bool *high, bool *low),                                \
      (*high = __VA_ARGS__::wins(a >> 16, b >> 16), *low = __VA_ARGS__::wins(a, b), __VA_ARGS__::pick(a, b)))
#define __CHIP_ORDER(order, greater)                                                                                   \
  __CHIP_OF_WORDS(order, s32, int, __chip::extremes<int, greater>)                                                     \
  __CHIP_OF_WORDS(order, u32, unsigned, __chip::extremes<unsigned, greater>)                                           \
  __CHIP_OF_HALVES(order, s16x2, __chip::extremes<short, greater>)                                                     \
  __CHIP_OF_HALVES(order, u16x2, __chip::extremes<unsigned short, greater>)                                            \
  __CHIP_CLAMPED(order, s32, int, int, greater)                                                                        \
  __CHIP_CLAMPED(order, s16x2, unsigned, short, greater)

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
__CHIP_ORDER(min, false)
__CHIP_ORDER(max, true)
#pragma pop_macro("max")
#pragma pop_macro("min")

#undef __CHIP_ORDER
#undef __CHIP_OF_HALVES
#undef __CHIP_OF_WORDS
#undef __CHIP_CLAMPED
#undef __CHIP_EXTREMES
#undef __CHIP_EXTREME
