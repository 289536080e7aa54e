#include "simt/BlockOrder.h"

#include "extract/KernelForm.h"
#include "simt/Kernel.h"
#include "simt/SharedMemory.h"
#include "support/Builtins.h"

using namespace llvm;

namespace chip {

void startBlocksInOrder(Module &module, Target &target) {
  if (target.variant.cooperative)
    return;
  if (target.capabilities.mode == ExecutionMode::Block)
    return entryPoint(module).addFnAttr(waitsForBlocksAttribute);
  SmallVector<CallInst *> queries = callsOf(module, "__chip_block_idx");
  if (queries.empty())
    return;
  // The entry block keeps its allocas and its loads of parameters.
  BasicBlock &entry = entryPoint(module).getEntryBlock();
  Instruction *start = &*find_if(entry, [](Instruction &instruction) {
    const auto *load = dyn_cast<LoadInst>(&instruction);
    return !isa<AllocaInst, GetElementPtrInst>(instruction) && !(load && parameterOffset(*load));
  });
  IRBuilder<> builder(start);
  Type *word = builder.getInt32Ty();
  Value *words = createSharedWords(module, 3, "block");
  createCall(builder, "__chip_take_next_block", builder.getVoidTy(), words);
  std::array<LoadInst *, 3> index;
  for (unsigned axis = 0; axis < index.size(); axis++) {
    index[axis] = builder.CreateLoad(word, builder.CreateConstInBoundsGEP1_32(word, words, axis));
    setRange(*index[axis], 0, largestGrid(target)[axis] - 1);
  }
  for (CallInst *query : queries) {
    query->replaceAllUsesWith(index[constantArgument(*query, 0)]);
    query->eraseFromParent();
  }
  inlineLibrary(module, target, "simt");
  resolveLaunchBuiltins(module, target);
}

} // namespace chip
