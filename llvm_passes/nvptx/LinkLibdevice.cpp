#include "nvptx/Ptx.h"
#include "support/Builtins.h"
#include "support/Library.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace chip {

void linkLibdevice(Module &module, Target &target) {
  constexpr const char *names[] = {
#define CHIP_MATH(result, name, parameters, spelling) #name,
#include "chip/device/math_functions.def"
  };
  bool needed = false;
  for (const char *name : names)
    if (Function *function = module.getFunction(std::string("__chip_") + name)) {
      function->setName(std::string("__nv_") + name);
      needed = true;
    }
  if (!needed)
    return;
  linkLibrary(module, target.libraryFolder + "/libdevice.bc");

  replaceCalls(module, "__nvvm_reflect", [&](IRBuilder<> &builder, CallInst &call) {
    StringRef question;
    getConstantStringInfo(call.getArgOperand(0), question);
    if (question == "__CUDA_ARCH")
      return builder.getInt32(target.capabilities.computeCapability * 10);
    if (question == "__CUDA_FTZ")
      return builder.getInt32(flushesDenormals(module));
    return builder.getInt32(question.starts_with("__CUDA_PREC_"));
  });
}

} // namespace chip
