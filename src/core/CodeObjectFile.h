#pragma once

#include "image/Bytes.h"

namespace chip {

constexpr size_t maxCodeObjectBytes = size_t{1} << 30;

/// Throws FileNotFound, or InvalidImage for a file past the limit.
Bytes readCodeObject(const char *path);

} // namespace chip
