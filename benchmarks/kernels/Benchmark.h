// A benchmark sets up its data, hands its launches to Run::time, and checks what they computed.
#pragma once

#include "../../tests/support/check.h"
#include "../Timing.h"

#include <cmath>

class Run {
public:
  Run(const Selection &selection, const char *name) : selection(selection), name(name) {}

  /// `base` at scale 1, for a problem whose work grows with this size to the power `dimensions`. A multiple of 64.
  int size(int base, int dimensions = 1) const {
    double factor = selection.scale() ? selection.scale() : 1.0 / 64;
    return std::max(1, static_cast<int>(std::lround(base * std::pow(factor, 1.0 / dimensions) / 64))) * 64;
  }

  /// `launches` runs many times, and must leave the same result each time.
  template <class Launches> void time(Launches launches) const {
    measure(selection, name, launches, [] { CHECK_OK(GPU(DeviceSynchronize)()); });
  }

private:
  const Selection &selection;
  const char *name;
};

struct Benchmark {
  const char *name;
  void (*body)(const Run &);

  Benchmark(const char *name, void (*body)(const Run &)) : name(name), body(body) { all().push_back(this); }
  static std::vector<const Benchmark *> &all() {
    static std::vector<const Benchmark *> benchmarks;
    return benchmarks;
  }
};

#define BENCHMARK(name)                                                                                                \
  static void name##_body(const Run &run);                                                                             \
  static const Benchmark name##_entry(#name, name##_body);                                                             \
  static void name##_body(const Run &run)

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

inline int blocksFor(int items, int perBlock) { return (items + perBlock - 1) / perBlock; }

/// Compares a few thousand elements, the last among them, with `expected(index)`.
template <class T, class Expected> void checkSample(const DeviceArray<T> &array, double tolerance, Expected expected) {
  std::vector<T> values = array.read();
  int count = static_cast<int>(values.size()), stride = count / 2003 | 1;
  for (int i = count - 1; i >= 0; i -= stride) {
    double wanted = expected(i), got = values[i];
    bool close = std::fabs(got - wanted) <= tolerance * std::max(1.0, std::fabs(wanted));
    if (!close)
      std::printf("element %d is %.9g, not %.9g\n", i, got, wanted);
    CHECK(close);
  }
}

template <class T> __device__ T warpSum(T value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_xor_sync(0xffffffff, value, distance);
  return value;
}
