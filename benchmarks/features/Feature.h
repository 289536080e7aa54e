// A feature of the API or the language, timed on a small problem and on a large one.
#pragma once

#include "../../tests/support/check.h"
#include "../Timing.h"

#include <map>

class Case {
public:
  Case(const Selection &selection, const std::string &feature, bool large)
      : selection(selection), name(feature + (large ? "_large" : "_small")), large(large) {}

  bool selected() const { return selection.includes(name); }
  /// The large size is a multiple of 64 that grows with the scale, as in Selection::size.
  int size(int ifSmall, int ifLarge, int dimensions = 1) const {
    return large ? selection.size(ifLarge, dimensions) : ifSmall;
  }
  /// For a count that does not grow.
  int count(int ifSmall, int ifLarge) const { return large && selection.scale() ? ifLarge : ifSmall; }

  template <class Step> void time(Step step) const {
    measure(selection, name.c_str(), step, [] { CHECK_OK(cudaDeviceSynchronize()); });
  }

private:
  const Selection &selection;
  std::string name;
  bool large;
};

inline std::map<std::string, void (*)(const Case &)> features;

#define FEATURE(name)                                                                                                  \
  static void name##_body(const Case &run);                                                                            \
  static const bool name##_known = features.emplace(#name, name##_body).second;                                        \
  static void name##_body(const Case &run)

template <class Work> __global__ void forEachIndex(int *results, Work work) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  results[index] = work(index);
}

/// Times a kernel whose threads each store `work(index)`, and compares that with `expected(index)`.
template <class Work, class Expected> void timeThreads(const Case &run, Work work, Expected expected) {
  int count = run.size(256, 1 << 18);
  DeviceArray<int> results(count);
  run.time([&] { forEachIndex<<<count / 64, 64>>>(results.data(), work); });
  std::vector<int> got = results.read();
  for (int index = 0; index < count; index++)
    CHECK(got[index] == static_cast<int>(expected(index)));
}

/// For work that the host can do too.
template <class Work> void timeThreads(const Case &run, Work work) { timeThreads(run, work, work); }
