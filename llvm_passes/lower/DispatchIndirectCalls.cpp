#include "lower/Passes.h"
#include "support/Builtins.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace chip {
namespace {

using Targets = SmallVector<std::pair<Function *, ConstantInt *>>;

bool takesAddress(const Use &use) {
  const auto *call = dyn_cast<CallInst>(use.getUser());
  return !call || !call->isCallee(&use) || !call->getCalledFunction();
}

/// Ids are even, because an odd pointer to a member function means a virtual one.
Targets numberFunctions(Module &module) {
  Targets targets;
  for (Function &function : module) {
    function.removeDeadConstantUsers();
    if (none_of(function.uses(), takesAddress))
      continue;
    ConstantInt *id = ConstantInt::get(Type::getInt64Ty(module.getContext()), 16 * (targets.size() + 1));
    function.replaceUsesWithIf(ConstantExpr::getIntToPtr(id, function.getType()), takesAddress);
    targets.emplace_back(&function, id);
  }
  return targets;
}

void dispatch(CallInst &call, const Targets &targets) {
  Function *caller = call.getFunction();
  BasicBlock *head = call.getParent(), *rest = head->splitBasicBlock(&call);
  head->getTerminator()->eraseFromParent();
  IRBuilder<> builder(BasicBlock::Create(call.getContext(), "", caller, rest));
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  BasicBlock *unknown = builder.GetInsertBlock();
  createCall(builder, "__chip_trap", builder.getVoidTy())->getCalledFunction()->setDoesNotReturn();
  builder.CreateUnreachable();

  builder.SetInsertPoint(head);
  SwitchInst *choice =
      builder.CreateSwitch(builder.CreatePtrToInt(call.getCalledOperand(), builder.getInt64Ty()), unknown);
  PHINode *result = call.use_empty() ? nullptr : PHINode::Create(call.getType(), 0, "", call.getIterator());
  for (auto [function, id] : targets) {
    if (function->getFunctionType() != call.getFunctionType() || isKernel(*function))
      continue;
    builder.SetInsertPoint(BasicBlock::Create(call.getContext(), "", caller, rest));
    auto *direct = builder.Insert(cast<CallInst>(call.clone()));
    direct->setCalledFunction(function);
    direct->setCallingConv(function->getCallingConv());
    direct->setMetadata(LLVMContext::MD_callees, nullptr);
    builder.CreateBr(rest);
    choice->addCase(id, direct->getParent());
    if (result)
      result->addIncoming(direct, direct->getParent());
  }
  if (result)
    call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

} // namespace

bool dispatchIndirectCalls(Module &module) {
  Targets targets = numberFunctions(module);
  SmallVector<CallInst *> calls;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction); call && !call->getCalledFunction() && !call->isInlineAsm())
        calls.push_back(call);
  for (CallInst *call : calls)
    dispatch(*call, targets);
  return !calls.empty();
}

} // namespace chip
