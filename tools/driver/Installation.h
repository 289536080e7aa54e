// Where the driver's own parts and the host's compiler are.
#pragma once

#include "Request.h"

namespace chip::driver {

/// The folder that holds bin, include and lib.
const std::string &prefix();

/// Clang, set to use the headers and libraries of the host's GCC, so that its objects link with that GCC's.
const Words &clang(const Request &request);

/// What compiles sources without kernels: -ccbin, or g++ as for nvcc, or Clang.
Words hostCompiler(const Request &request);

/// The folders of a dialect's headers, in their order.
Words includeFolders();

/// The macros that a dialect's compiler defines in every source.
Words dialectMacros(Dialect dialect);

} // namespace chip::driver
