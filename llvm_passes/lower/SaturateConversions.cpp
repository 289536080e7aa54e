#include "lower/Passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace chip {

void saturateConversions(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      if (!isa<FPToSIInst, FPToUIInst>(instruction))
        continue;
      // Narrower integers are the low bits of the 32-bit result.
      Type *type = instruction.getType();
      Type *wide = type->getWithNewBitWidth(std::max(32u, type->getScalarSizeInBits()));
      IRBuilder<> builder(&instruction);
      Value *clamped =
          builder.CreateIntrinsic(wide, isa<FPToSIInst>(instruction) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                                  instruction.getOperand(0));
      instruction.replaceAllUsesWith(builder.CreateTrunc(clamped, type));
      instruction.eraseFromParent();
    }
}

} // namespace chip
