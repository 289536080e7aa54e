#pragma once

#include <cstddef>
#include <vector>

/// The same pseudo-random values in [low, high) for the same count and range.
template <class T> std::vector<T> randomValues(size_t count, double low, double high) {
  std::vector<T> values(count);
  auto state = static_cast<unsigned long long>(count + 1000 * (high - low));
  for (T &value : values) {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    value = static_cast<T>(low + (high - low) * static_cast<double>(state >> 41) / (1 << 23));
  }
  return values;
}
