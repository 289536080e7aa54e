// A backend with no driver, which stands in for the OpenCL plugin. Its queues are threads, and its GPUs have memory of
// their own, so that a missing wait or hand-over changes results.
#pragma once

#include "backend/Backend.h"

namespace simulator {

enum DeviceIndex {
  /// Its pinned memory is coherent, and its managed memory is not.
  DiscreteGpu,
  /// None of its memory is coherent.
  CoarseGpu,
  /// The same, and it has only buffers with device addresses.
  AddressGpu,
  Cpu,
  DeviceCount,
};

/// The first byte of a kernel's code says what happens to its build.
enum Code : uint8_t { Builds, CrashesDriver, HangsDriver, RefusedByDriver };

/// The parameters of every kernel, which does `*to = *to * 31 + *from + salt`.
struct Mix {
  unsigned *to;
  const unsigned *from;
  unsigned salt;
};

#pragma GCC visibility push(default)
/// Makes the call with this number, counted from now, throw.
void failCall(long number, chip::backend::Error::Kind kind);
/// Disarms failCall(), and says whether it had struck.
bool stopFailing();
/// Allocations, signals and recordings.
long liveObjects();
long kernelsLoaded();
#pragma GCC visibility pop

} // namespace simulator
