#include "support/DriverBuiltins.h"

#include "support/Builtins.h"

using namespace llvm;

namespace chip::driver {

CallInst *call(IRBuilderBase &builder, StringRef name, ArrayRef<Value *> arguments) {
  bool barrier = name == groupBarrier || name == subgroupBarrier;
  CallInst *call = createCall(builder, name, barrier ? builder.getVoidTy() : builder.getInt32Ty(), arguments);
  Function *callee = call->getCalledFunction();
  callee->setDoesNotThrow();
  if (barrier || name == subgroupShuffle || name == subgroupBallot) {
    callee->setConvergent();
    callee->addFnAttr(Attribute::NoMerge);
  } else {
    callee->setDoesNotAccessMemory();
    callee->setWillReturn();
    callee->setSpeculatable();
  }
  return call;
}

} // namespace chip::driver
