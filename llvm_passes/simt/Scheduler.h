#pragma once

#include "support/Target.h"

#include <llvm/IR/Module.h>

namespace chip {

/// Has one work-item run a whole block, a thread at a time. It takes any kernel in the kernel form.
void scheduleThreads(llvm::Module &module, Target &target);

} // namespace chip
