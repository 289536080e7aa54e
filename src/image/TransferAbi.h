// The argument of the runtime's own kernel for copies and fills.
#pragma once

#include <stdint.h>

namespace chip::abi {

/// One thread moves one piece: the part of a row that lies within this many aligned bytes of the target.
constexpr uint32_t transferPieceBytes = 16;

struct Transfer {
  char *to;
  /// Null for a fill.
  const char *from;
  /// What a fill leaves in eight aligned bytes.
  uint64_t pattern;
  uint64_t rowBytes, toRowPitch, toSlicePitch, fromRowPitch, fromSlicePitch;
  uint32_t rows, piecesPerRow, pieces;
};

} // namespace chip::abi
