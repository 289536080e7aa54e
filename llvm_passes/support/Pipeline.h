// A JIT pipeline is a straight list of named passes.
#pragma once

#include "support/Target.h"

#include <llvm/IR/Module.h>

namespace chip {

struct Pass {
  const char *name;
  void (*run)(llvm::Module &, Target &);
};

#define CHIP_PASS(function) chip::Pass(#function, function)

inline void runPasses(llvm::Module &module, Target &target, llvm::ArrayRef<Pass> passes) {
  for (const Pass &pass : passes) {
    pass.run(module, target);
    if (target.afterPass)
      target.afterPass(pass.name);
  }
}

} // namespace chip
