#include "lower/Lower.h"
#include "support/Builtins.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace chip {
namespace {

bool isAllowed(const Instruction &instruction, Approximations allowed) {
  // Intrinsics such as __fdiv_rn promise their rounding under any flag.
  StringRef owner = instruction.getFunction()->getName();
  if (!instruction.getType()->isFloatTy() || owner.contains("__fdiv_rn") || owner.contains("__fsqrt_rn"))
    return false;
  if (instruction.getOpcode() == Instruction::FDiv)
    return allowed.division;
  StringRef callee = calleeName(&instruction);
  return callee == "llvm.sqrt.f32" ? allowed.squareRoot : allowed.functions && !callee.empty();
}

} // namespace

void relaxMath(Module &module, Approximations allowed) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (isAllowed(instruction, allowed))
        instruction.setHasApproxFunc(true);
}

} // namespace chip
