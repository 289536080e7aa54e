// What the C++ overloads need to know of their arguments' types.
#pragma once

namespace __chip {

template <class T> const void *symbolAddress(const T &symbol) { return (const void *)__builtin_addressof(symbol); }

/// The channels of a texel type. `kind` is a ChannelFormatKind.
template <class T, class = void> struct Channels {
  static constexpr bool isFloat = T(0.5) != T(0);
  static constexpr int bits = 8 * sizeof(T), count = 1, kind = isFloat ? 2 : T(-1) < T(1) ? 0 : 1;
};

template <class T> struct Channels<T, decltype(void(T().x))> : Channels<decltype(T().x)> {
  static constexpr int count = sizeof(T) / sizeof(T().x);
};

} // namespace __chip
