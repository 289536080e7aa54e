#pragma once

#include <cstdint>

namespace chip {

struct Dim3 {
  uint32_t x = 1, y = 1, z = 1;

  uint64_t count() const { return uint64_t{x} * y * z; }
  uint32_t operator[](unsigned axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Dim3 &) const = default;
};

} // namespace chip
