#pragma once

#include "Compile.h"

namespace chip {

/// Answers the runtime at the other end of `socket`. The process ends when that does, even within a compilation.
[[noreturn]] void serve(int socket, const JitSettings &settings);

} // namespace chip
