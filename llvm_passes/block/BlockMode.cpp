#include "block/BlockMode.h"

#include "simt/Scheduler.h"

namespace chip {

void lowerToBlockMode(llvm::Module &module, Target &target) { scheduleThreads(module, target); }

} // namespace chip
