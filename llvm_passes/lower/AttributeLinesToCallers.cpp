#include "lower/Passes.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace chip {

void attributeLinesToCallers(Module &module, Lowering &lowering) {
  auto isOurs = [&](const DILocation &location) {
    SmallString<128> path(location.getFilename());
    if (sys::path::is_relative(path))
      path = (location.getDirectory() + "/" + location.getFilename()).str();
    return path.starts_with(lowering.includeFolder + "/");
  };
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      DILocation *location = instruction.getDebugLoc();
      while (location && location->getInlinedAt() && isOurs(*location))
        location = location->getInlinedAt();
      instruction.setDebugLoc(location);
    }
}

} // namespace chip
