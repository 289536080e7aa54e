#include "support/Builtins.h"

#include "support/Target.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace chip {

SmallVector<CallInst *> callsOf(Module &module, StringRef name) {
  SmallVector<CallInst *> calls;
  if (Function *function = module.getFunction(name))
    for (Use &use : function->uses())
      if (auto *call = dyn_cast<CallInst>(use.getUser()); call && call->isCallee(&use))
        calls.push_back(call);
  return calls;
}

StringRef calleeName(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  const auto *callee = call ? dyn_cast<Function>(call->getCalledOperand()) : nullptr;
  return callee ? callee->getName() : StringRef();
}

CallInst *createCall(IRBuilderBase &builder, StringRef name, Type *result, ArrayRef<Value *> arguments) {
  SmallVector<Type *> types;
  for (Value *argument : arguments)
    types.push_back(argument->getType());
  Module *module = builder.GetInsertBlock()->getModule();
  FunctionCallee callee = module->getOrInsertFunction(name, FunctionType::get(result, types, false));
  CallInst *call = builder.CreateCall(callee, arguments);
  call->setCallingConv(cast<Function>(callee.getCallee())->getCallingConv());
  return call;
}

void replaceCalls(Module &module, StringRef name, function_ref<Value *(IRBuilder<> &, CallInst &)> replacement) {
  for (CallInst *call : callsOf(module, name)) {
    IRBuilder<> builder(call);
    if (Value *value = replacement(builder, *call))
      call->replaceAllUsesWith(value);
    call->eraseFromParent();
  }
  if (Function *function = module.getFunction(name); function && function->use_empty())
    function->eraseFromParent();
}

unsigned constantArgument(const CallInst &call, unsigned index) {
  if (const auto *constant = dyn_cast<ConstantInt>(call.getArgOperand(index)))
    return constant->getZExtValue();
  throw Unsupported((calleeName(&call) + " needs a constant argument").str());
}

} // namespace chip
