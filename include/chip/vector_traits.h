// The element type and length of each vector type, for generic code.
#pragma once

#include "vector_types.h"

extern "C++" {
namespace __chip {

template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> {
  typedef T type;
};

/// A scalar counts as a vector of one, but has no `vector` member.
template <class T> struct vector_traits {
  typedef T element;
  static constexpr int size = 1;
};
template <class T, int Size> struct vector_of;

#define __CHIP_TRAITS(V, T, Size)                                                                                      \
  template <> struct vector_traits<V> {                                                                                \
    typedef V vector;                                                                                                  \
    typedef T element;                                                                                                 \
    static constexpr int size = Size;                                                                                  \
  };                                                                                                                   \
  template <> struct vector_of<T, Size> {                                                                              \
    typedef V type;                                                                                                    \
  };
#define __CHIP_FAMILY_TRAITS(name, T)                                                                                  \
  __CHIP_TRAITS(name##1, T, 1) __CHIP_TRAITS(name##2, T, 2) __CHIP_TRAITS(name##3, T, 3) __CHIP_TRAITS(name##4, T, 4)
__CHIP_VECTOR_FAMILIES(__CHIP_FAMILY_TRAITS)
#undef __CHIP_FAMILY_TRAITS
#undef __CHIP_TRAITS

template <class V> using element_of = typename vector_traits<V>::element;

template <class V> __CHIP_HOST_DEVICE element_of<V> &element(V &vector, int index) {
  return reinterpret_cast<element_of<V> *>(&vector)[index];
}

} // namespace __chip
}
