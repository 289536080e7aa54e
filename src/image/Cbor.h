#pragma once

#include "image/Bytes.h"

namespace chip {

constexpr size_t maxCborDepth = 16;

/// Whether `bytes` are one CBOR value with definite lengths and no floats, nested at most maxCborDepth deep. The reader
/// that comes next recurses without a limit, and casts any float to an integer.
bool isShallowCbor(ByteView bytes);

} // namespace chip
