// The math library's declarations, and seeded arguments for it.
#pragma once

#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#define CHIP_MATH(result, name, parameters, spelling) extern "C" result __chip_##name parameters;
#include "chip/device/math_functions.def"

template <class T> using BitsOf = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

template <class T> std::vector<T> edgeValues() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values;
  for (T value : {T(0), T(0.5), T(1), T(1.5), T(2), T(2.5), T(3), T(0x1p31), T(0x1p63), T(0x1p64),
                  1 / Limits::epsilon(), 1 + Limits::epsilon(), 1 - Limits::epsilon() / 2, Limits::epsilon() / 2,
                  Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()})
    values.insert(values.end(), {value, -value});
  return values;
}

/// Any bit pattern, one with few bits set, or a value of everyday size, in equal shares.
template <class T> T randomValue(std::mt19937_64 &random) {
  auto bits = static_cast<BitsOf<T>>(random());
  switch (random() % 4) {
  case 0: return std::bit_cast<T>(bits);
  case 1: return std::bit_cast<T>(static_cast<BitsOf<T>>(bits & ~BitsOf<T>(0) << random() % (8 * sizeof(T))));
  case 2: return std::uniform_real_distribution<T>(-2, 2)(random);
  default: return std::ldexp(std::uniform_real_distribution<T>(-1, 1)(random), static_cast<int>(random() % 20) - 8);
  }
}

/// Calls `check(a, b, c)` with every triple of edge values if `allTriples`, else every pair, then with random ones.
template <class T, class Check> void forArguments(int count, bool allTriples, Check check) {
  std::vector<T> edges = edgeValues<T>();
  for (T a : edges)
    for (T b : edges)
      for (T c : allTriples ? edges : std::vector<T>{b})
        check(a, b, c);
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): the same values on every run
  for (int i = 0; i < count; i++) {
    T a = randomValue<T>(random), b = randomValue<T>(random);
    // Near-cancellation is where sums go wrong.
    check(a, i % 8 == 0 ? -a * (1 + b / 1024) : b, i % 2 ? -a * b : randomValue<T>(random));
  }
}

template <class T> bool sameValue(T a, T b) {
  return std::bit_cast<BitsOf<T>>(a) == std::bit_cast<BitsOf<T>>(b) || (std::isnan(a) && std::isnan(b));
}
