// Where a block keeps the variables that are too large for the stack of a driver's thread. Freestanding.
#pragma once

#include <stdint.h>

namespace chip::abi {

/// Frames form a ring, and each is followed by its room for variables.
struct FrameHeader {
  uint64_t next;
  uint32_t taken;
};

} // namespace chip::abi
