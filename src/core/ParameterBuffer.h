#pragma once

#include "image/Bytes.h"

namespace chip {

/// Room for a launch's arguments. Usual ones need no allocation, and the largest do not overflow a small stack.
class ParameterBuffer {
public:
  explicit ParameterBuffer(size_t bytes) : bytes(bytes), spilled(bytes > sizeof local ? bytes : 0) {}

  uint8_t *data() { return spilled.empty() ? local : spilled.data(); }
  ByteView view() { return {data(), bytes}; }

private:
  size_t bytes;
  Bytes spilled;
  alignas(16) uint8_t local[4352];
};

} // namespace chip
