// Lanes that retry an exchange together spoil each other's attempts, so that n of them need n * n / 2. Such a loop
// becomes a call, which the lanes make one after another.
#include "block/Passes.h"

#include "support/Builtins.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

using namespace llvm;

namespace chip {
namespace {

bool retries(const Loop &loop) {
  bool exchanges = false;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      if (calleeName(&instruction).starts_with("__chip_") && calleeName(&instruction) != "__chip_fence")
        return false;
      exchanges |= isa<AtomicCmpXchgInst>(instruction);
    }
  return exchanges && loop.isInnermost();
}

} // namespace

SmallVector<Function *> outlineRetryLoops(Function &kernel) {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  std::vector<std::vector<BasicBlock *>> bodies;
  for (Loop *loop : loops.getLoopsInPreorder())
    if (retries(*loop))
      bodies.push_back(loop->getBlocksVector());
  SmallVector<Function *> functions;
  for (ArrayRef<BasicBlock *> body : bodies)
    if (Function *function = CodeExtractor(body).extractCodeRegion(CodeExtractorAnalysisCache(kernel)))
      functions.push_back(function);
  if (!functions.empty())
    normalize(kernel);
  return functions;
}

void inlineRetryLoops(ArrayRef<Function *> functions) {
  for (Function *function : functions) {
    for (CallInst *call : callsOf(*function->getParent(), function->getName())) {
      InlineFunctionInfo info;
      InlineFunction(*call, info);
    }
    function->eraseFromParent();
  }
}

} // namespace chip
