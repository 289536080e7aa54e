// Kernels that launch kernels. The children run when their parent has ended, which CUDA 12 allows.
#pragma once

#include "core/Stream.h"

namespace chip {

bool isListedAsLauncher(const Function &function);
inline bool launchesKernels(const Function &function) {
  return function.info().usesHeap && isListedAsLauncher(function);
}

/// Later work of `stream` waits for the kernel and all of its descendants.
void launchWithChildren(Stream &stream, Function &function, const LaunchConfig &config, ByteView parameters);

} // namespace chip
