#pragma once

#include "image/FatBinary.h"
#include "image/TextForm.h"

namespace chip::jit {

/// A fat binary with its own bytes, which compilations can hold after the module has gone.
struct Program {
  explicit Program(ByteView bytes) : image(toBinaryForm(bytes)), binary(readFatBinary(image)) {}
  Program(const Program &) = delete;

  Bytes image;
  FatBinary binary;
};

} // namespace chip::jit
