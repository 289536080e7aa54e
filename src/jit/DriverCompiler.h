// A driver's compiler runs in chip-build, and the program only loads the binary that it made.
#pragma once

#include "backend/Backend.h"

namespace chip::jit {

class Helpers;

/// For one compilation. Made before the JIT's part of that, so that chip-build starts up meanwhile.
class DriverCompiler {
public:
  explicit DriverCompiler(const backend::DeviceInfo &device);

  struct Result {
    std::unique_ptr<backend::Kernel> kernel;
    Bytes nativeBinary;
  };
  /// Builds in `context` itself where chip-build can make no binary that loads. Throws if chip-build crashes or hangs.
  Result build(backend::Context &context, ByteView code);

private:
  Bytes buildApart(ByteView code);

  /// Null where chip-build is of no use.
  Helpers *helpers = nullptr;
  /// For a second try, without the vectoriser that a CPU driver uses in thread mode.
  Helpers *cautiousHelpers = nullptr;
};

} // namespace chip::jit
