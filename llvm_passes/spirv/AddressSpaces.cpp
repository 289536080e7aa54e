#include "spirv/AddressSpaces.h"

#include "support/Target.h"
#include "support/Types.h"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace chip {

void remapAddressSpaces(Module &module, function_ref<unsigned(unsigned)> map) {
  remapTypes(module, [&](Type *type) {
    return type->isPointerTy() ? PointerType::get(type->getContext(), map(type->getPointerAddressSpace())) : type;
  });
}

void mapToSpir(Module &module) {
  remapAddressSpaces(module, [](unsigned space) { return space == FlatSpace ? unsigned{SpirGeneric} : space; });
  module.setTargetTriple("spir64-unknown-unknown");
  module.setDataLayout("e-i64:64-i128:128-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024");
  for (Function &function : module) {
    if (function.isIntrinsic() || function.getCallingConv() == CallingConv::SPIR_KERNEL)
      continue;
    function.setCallingConv(CallingConv::SPIR_FUNC);
    for (User *user : function.users())
      if (auto *call = dyn_cast<CallInst>(user))
        call->setCallingConv(CallingConv::SPIR_FUNC);
  }
}

} // namespace chip
