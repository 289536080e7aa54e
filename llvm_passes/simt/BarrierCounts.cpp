#include "simt/Kernel.h"
#include "simt/SharedMemory.h"
#include "simt/SyncPoints.h"
#include "support/Builtins.h"

#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace chip {

// Votes go to two running totals in turn, so that nobody has to clear one and a single barrier is enough: a thread
// that is already voting again does not disturb one that is still reading.
void expandBarrierCounts(Module &module, Target &) {
  constexpr const char *name = "__chip_barrier_count";
  if (callsOf(module, name).empty())
    return;
  Function &kernel = entryPoint(module);
  IRBuilder<> entry(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Type *word = entry.getInt32Ty();
  Value *totals = createSharedWords(module, 2, "votes");
  AllocaInst *turn = entry.CreateAlloca(word), *seen = entry.CreateAlloca(word), *seenOther = entry.CreateAlloca(word);
  for (Value *variable :
       std::array<Value *, 5>{turn, seen, seenOther, totals, entry.CreateConstGEP1_32(word, totals, 1)})
    entry.CreateStore(entry.getInt32(0), variable);
  createSync(entry, "__chip_barrier", entry.getVoidTy());

  replaceCalls(module, name, [&](IRBuilder<> &builder, CallInst &call) {
    Value *index = builder.CreateLoad(word, turn), *address = builder.CreateGEP(word, totals, index);
    builder.CreateAtomicRMW(AtomicRMWInst::Add, address,
                            builder.CreateZExt(builder.CreateIsNotNull(call.getArgOperand(0)), word), Align(4),
                            AtomicOrdering::Monotonic);
    createSync(builder, "__chip_barrier", builder.getVoidTy());
    Value *total = builder.CreateLoad(word, address), *count = builder.CreateSub(total, builder.CreateLoad(word, seen));
    builder.CreateStore(builder.CreateLoad(word, seenOther), seen);
    builder.CreateStore(total, seenOther);
    builder.CreateStore(builder.CreateXor(index, 1), turn);
    return count;
  });
  DominatorTree dominators(kernel);
  PromoteMemToReg({turn, seen, seenOther}, dominators);
}

} // namespace chip
