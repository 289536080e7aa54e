// To LLVM, noalias says that nothing else touches the memory, not even the other threads behind a barrier.
#include "lower/Passes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace chip {
namespace {

constexpr const char *hidden = "chip-restrict";

bool synchronizes(const Instruction &instruction) {
  if (instruction.isAtomic() || instruction.isVolatile())
    return true;
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (!call)
    return false;
  const Function *callee = call->getCalledFunction();
  return !callee || (callee->empty() && !callee->isIntrinsic() && !callee->doesNotAccessMemory());
}

} // namespace

void hideRestrict(Module &module) {
  SetVector<Function *> affected;
  for (Function &function : module)
    if (any_of(instructions(function), synchronizes))
      affected.insert(&function);
  for (size_t next = 0; next < affected.size(); ++next) {
    Function *function = affected[next];
    for (User *user : function->users())
      if (auto *call = dyn_cast<CallInst>(user))
        affected.insert(call->getFunction());
    for (Argument &argument : function->args())
      if (argument.hasNoAliasAttr() && !argument.hasStructRetAttr()) {
        argument.removeAttr(Attribute::NoAlias);
        if (isKernel(*function))
          argument.addAttr(Attribute::get(module.getContext(), hidden));
      }
  }
}

void restoreRestrict(Module &module) {
  for (Function &function : module)
    for (Argument &argument : function.args())
      if (function.getAttributes().hasParamAttr(argument.getArgNo(), hidden)) {
        function.removeParamAttr(argument.getArgNo(), hidden);
        argument.addAttr(Attribute::NoAlias);
      }
}

} // namespace chip
