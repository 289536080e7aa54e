#pragma once

#include "image/FatBinary.h"

namespace chip::jit {

/// A fat binary with its own bytes, which compilations can hold after the module has gone.
struct Program {
  explicit Program(ByteView bytes) : image(bytes.begin(), bytes.end()), binary(readFatBinary(image)) {}
  Program(const Program &) = delete;

  Bytes image;
  FatBinary binary;
};

} // namespace chip::jit
