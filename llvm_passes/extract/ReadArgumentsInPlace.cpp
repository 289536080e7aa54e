// Each thread gets its own copy of a struct that is passed by value. The optimiser breaks most copies up, but not one
// with an array that is indexed at run time.
#include "extract/KernelForm.h"
#include "support/LaunchInfo.h"
#include "support/Rewrite.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace chip {
namespace {

struct Uses {
  /// The one write.
  MemCpyInst *filling = nullptr;
  SmallVector<Instruction *> reads, lifetimes;

  /// Returns false at a use of any other kind.
  bool collect(Instruction &pointer) {
    return all_of(pointer.uses(), [&](Use &use) {
      auto *user = cast<Instruction>(use.getUser());
      auto *copy = dyn_cast<MemCpyInst>(user);
      if (isa<GetElementPtrInst>(user))
        return collect(*user);
      if (copy && &use == &copy->getRawDestUse())
        return isa<AllocaInst>(pointer) && !std::exchange(filling, copy);
      (user->isLifetimeStartOrEnd() ? lifetimes : reads).push_back(user);
      return copy || user->isLifetimeStartOrEnd() || (isa<LoadInst>(user) && !user->isAtomic());
    });
  }
};

bool readInPlace(AllocaInst &variable, Argument &block) {
  Uses uses;
  if (!uses.collect(variable) || !uses.filling)
    return false;
  APInt offset(64, 0);
  if (uses.filling->getRawSource()->stripAndAccumulateConstantOffsets(variable.getDataLayout(), offset, true) != &block)
    return false;

  Align alignment = commonAlignment(block.getParamAlign().valueOrOne(), offset.getZExtValue());
  for (Instruction *read : uses.reads)
    if (auto *load = dyn_cast<LoadInst>(read))
      load->setAlignment(std::min(load->getAlign(), alignment));
    else
      cast<MemCpyInst>(read)->setSourceAlignment(
          std::min(cast<MemCpyInst>(read)->getSourceAlign().valueOrOne(), alignment));
  uses.filling->eraseFromParent();
  for (Instruction *marker : uses.lifetimes)
    marker->eraseFromParent();
  IRBuilder<> builder(&variable);
  variable.replaceAllUsesWith(builder.CreateInBoundsPtrAdd(&block, builder.getInt(offset)));
  variable.eraseFromParent();
  return true;
}

} // namespace

void readArgumentsInPlace(Module &module, Target &) {
  // A copy may be passed on by value in its turn.
  for (bool again = true; std::exchange(again, false);)
    for (AllocaInst *variable : instructionsOf<AllocaInst>(module))
      again |= readInPlace(*variable, *entryPoint(module).getArg(0));
}

} // namespace chip
