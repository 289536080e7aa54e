#include "legalize/Legalize.h"
#include "support/LaunchInfo.h"

using namespace llvm;

namespace chip {

void moveLargeParameters(Module &module, Target &target) {
  Function &old = entryPoint(module);
  if (module.getDataLayout().getTypeAllocSize(old.getParamByValType(0)) <= target.capabilities.maxParameterBytes)
    return;
  target.shape.parametersInMemory = true;
  IRBuilder<> builder(&*old.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Function *kernel = Function::Create(FunctionType::get(builder.getVoidTy(), {builder.getInt64Ty()}, false),
                                      GlobalValue::ExternalLinkage, "", module);
  kernel->takeName(&old);
  kernel->setCallingConv(old.getCallingConv());
  kernel->addFnAttrs(AttrBuilder(module.getContext(), old.getAttributes().getFnAttrs()));
  kernel->setMemoryEffects(MemoryEffects::unknown());
  kernel->splice(kernel->end(), &old);
  Value *block = builder.CreateIntToPtr(kernel->getArg(0), builder.getPtrTy(GlobalSpace));
  old.getArg(0)->replaceAllUsesWith(builder.CreateAddrSpaceCast(block, builder.getPtrTy()));
  old.replaceAllUsesWith(kernel);
  old.eraseFromParent();
}

} // namespace chip
