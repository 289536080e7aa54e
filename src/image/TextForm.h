// A code object as lines of text, for programs that keep what they take for PTX in strings.
#pragma once

#include "image/Bytes.h"

#include <string>

namespace chip {

std::string toTextForm(ByteView codeObject);

/// Reads no further than the first byte that differs from the text form's heading.
bool isTextForm(const void *start);

/// A copy of a code object in either form, as a fat binary. Throws InvalidImage for damaged text.
Bytes toBinaryForm(ByteView codeObject);

} // namespace chip
