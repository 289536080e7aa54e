// A benchmark sets up its data, hands its launches to Run::time, and checks what they computed.
#pragma once

#include "../../tests/support/check.h"
#include "../Inputs.h"
#include "../Timing.h"

#include <cmath>

class Run {
public:
  Run(const Selection &selection, const char *name) : selection(selection), name(name) {}

  int size(int base, int dimensions = 1) const { return selection.size(base, dimensions); }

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
