// The shape of an instruction's result, from the shapes of its operands.
#pragma once

#include "block/Shape.h"

#include <llvm/IR/Instruction.h>

namespace chip {

/// How a guess that an instruction introduces is checked.
enum class Check : uint8_t {
  None,
  /// The operation is monotonic in its first operand, so the lanes at both ends of each group decide.
  Ends,
  /// A select on a uniform condition gives its last operand.
  NotChosen,
  /// The vector is computed and compared with the guess.
  EveryLane,
};

struct Inference {
  Shape shape;
  Check check = Check::None;
};

/// The number of bits that a shape of `type` tracks.
unsigned shapeBits(const llvm::Type *type);

/// For an instruction that computes its result from its operands alone, lane by lane.
Inference inferShape(llvm::Instruction &instruction, llvm::ArrayRef<const Shape *> operands, unsigned width);

} // namespace chip
