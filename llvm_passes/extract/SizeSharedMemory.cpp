#include "extract/KernelForm.h"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace chip {

void sizeSharedMemory(Module &module, Target &target) {
  if (GlobalVariable *unsized = module.getNamedGlobal("__chip_dynamic_shared")) {
    uint64_t words = std::max<uint64_t>(1, divideCeil(target.variant.dynamicSharedBytes, 4));
    Type *type = ArrayType::get(Type::getInt32Ty(module.getContext()), words);
    auto *sized = new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, UndefValue::get(type),
                                     "dynamic_shared", nullptr, GlobalValue::NotThreadLocal, SharedSpace);
    sized->setAlignment(std::max(unsized->getAlign().valueOrOne(), Align(16)));
    unsized->replaceAllUsesWith(sized);
    unsized->eraseFromParent();
  }
  // Aligned arrays can be read 16 bytes at a time.
  const DataLayout &layout = module.getDataLayout();
  for (GlobalVariable &variable : module.globals())
    if (variable.getAddressSpace() == SharedSpace && layout.getTypeAllocSize(variable.getValueType()) >= 16)
      variable.setAlignment(std::max(variable.getPointerAlignment(layout), Align(16)));
}

} // namespace chip
