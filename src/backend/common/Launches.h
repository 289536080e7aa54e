#pragma once

#include "backend/Backend.h"

namespace chip::backend {

inline void checkGroupSize(const Launch &launch, uint32_t maxThreads) {
  if (launch.groupSize.count() > maxThreads) [[unlikely]]
    throw Error(Error::OutOfResources,
                "the device runs this kernel with at most " + std::to_string(maxThreads) + " threads in a block");
}

} // namespace chip::backend
