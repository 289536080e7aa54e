// Loops that are faster one lane at a time become calls, which the lanes make one after another.
#include "block/Passes.h"

#include "block/Shapes.h"
#include "support/Builtins.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

using namespace llvm;

namespace chip {
namespace {

/// Lanes that retry an exchange together spoil each other's attempts, so that n of them need n * n / 2. And a gather
/// costs as much for idle lanes as for others, which a loop of little else cannot win back.
bool isFasterAlone(const Loop &loop, const Shapes &shapes) {
  constexpr unsigned fewestGathers = 3, instructionsPerGather = 6;
  unsigned size = 0, gathers = 0;
  bool exchanges = false;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      if (calleeName(&instruction).starts_with("__chip_") && calleeName(&instruction) != "__chip_fence")
        return false;
      const Value *pointer = getLoadStorePointerOperand(&instruction);
      exchanges |= isa<AtomicCmpXchgInst>(instruction);
      gathers += pointer && shapes.of(pointer).isVarying() && !isa<AllocaInst>(getUnderlyingObject(pointer));
      size++;
    }
  return exchanges || (gathers >= fewestGathers && size <= gathers * instructionsPerGather && shapes.isRagged(loop));
}

} // namespace

SmallVector<Function *> outlineSerialLoops(Function &kernel) {
  BlockTree tree(kernel);
  Shapes shapes(kernel, anyWarp, &tree);
  std::vector<std::vector<BasicBlock *>> bodies;
  for (Loop *loop : tree.loops().getLoopsInPreorder())
    if (loop->isInnermost() && isFasterAlone(*loop, shapes))
      bodies.push_back(loop->getBlocksVector());
  SmallVector<Function *> functions;
  for (ArrayRef<BasicBlock *> body : bodies)
    if (Function *function = CodeExtractor(body).extractCodeRegion(CodeExtractorAnalysisCache(kernel)))
      functions.push_back(function);
  if (!functions.empty())
    normalize(kernel);
  return functions;
}

} // namespace chip
