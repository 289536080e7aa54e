// Measuring and reporting, for every benchmark program. Each prints lines of "name microseconds".
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

/// From the command line: PROGRAM [SCALE [NAME...]]. Problem sizes grow with the scale; 0 only checks the results.
struct Selection {
  int count;
  char **words;

  int scale() const { return count > 1 ? std::stoi(words[1]) : 1; }
  /// `base` at scale 1, for a problem whose work grows with this size to the power `dimensions`. A multiple of 64.
  int size(int base, int dimensions = 1) const {
    double factor = scale() ? scale() : 1.0 / 64;
    return std::max(1, static_cast<int>(std::lround(base * std::pow(factor, 1.0 / dimensions) / 64))) * 64;
  }
  bool includes(const std::string &name) const {
    return count <= 2 || std::any_of(words + 2, words + count, [&](const char *word) { return name == word; });
  }
};

/// Prints the time of one `step` in the fastest of several batches, each of which ends with `wait`.
template <class Step, class Wait> void measure(const Selection &selection, const char *name, Step step, Wait wait) {
  if (!selection.includes(name))
    return;
  auto seconds = [&](long repeats) {
    auto start = std::chrono::steady_clock::now();
    for (long i = 0; i < repeats; i++)
      step();
    wait();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  // The first step compiles the kernels.
  double best = seconds(1);
  long repeats = 1;
  double spent = 0;
  for (int batch = 0; selection.scale() > 0 && (batch < 2 || spent < 0.3); batch++) {
    double time = seconds(repeats);
    best = std::min(best, time / static_cast<double>(repeats));
    spent += time;
    if (time < 0.01)
      repeats *= 2;
  }
  std::printf("%s %.3f\n", name, best * 1e6);
  std::fflush(stdout);
}
