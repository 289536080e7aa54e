// When a kernel ends, the cache holds the data of its last blocks. The next kernel often uses the same arrays, and
// finds that data if it starts from the other end.
#include "image/DeviceAbi.h"
#include "nvptx/Passes.h"
#include "nvptx/TripCounts.h"
#include "support/Builtins.h"
#include "support/LaunchInfo.h"
#include "support/Rewrite.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace chip {
namespace {

/// With fewer, most blocks run at once.
constexpr uint64_t leastThreadsPerUnit = 4096;

/// Programs count on the usual order when blocks talk to each other, and races on an array turn out by it.
bool orderMayShow(Module &module) {
  DenseMap<const Value *, SmallPtrSet<const Value *, 4>> stored;
  for (Instruction *instruction : instructionsOf(module)) {
    Value *address = isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) ? instruction->getOperand(0)
                                                                        : getLoadStorePointerOperand(instruction);
    bool isShared = address && address->getType()->getPointerAddressSpace() == SharedSpace;
    auto *call = dyn_cast<CallInst>(instruction);
    if (((instruction->isAtomic() || instruction->isVolatile()) && !isShared) ||
        (call && !isa<IntrinsicInst>(call) && call->mayWriteToMemory()) ||
        calleeName(instruction).starts_with("llvm.nvvm.membar"))
      return true;
    if (isa<StoreInst>(instruction))
      stored[getUnderlyingObject(address, 0)].insert(address);
  }
  return any_of(instructionsOf<LoadInst>(module), [&](LoadInst *load) {
    if (load->getPointerAddressSpace() != GlobalSpace || load->hasMetadata(LLVMContext::MD_invariant_load))
      return false;
    const Value *array = getUnderlyingObject(load->getPointerOperand(), 0);
    return !isa<GlobalVariable>(array) && !stored[array].contains(load->getPointerOperand());
  });
}

/// Programs put their long blocks first on purpose.
bool blocksMayDifferInLength(Function &kernel) {
  TripCounts counts(kernel);
  return any_of(counts.loops.getLoopsInPreorder(), [&](Loop *loop) {
    unsigned most = counts.evolution.getSmallConstantMaxTripCount(loop);
    return !counts.evolution.getSmallConstantTripCount(loop) && (most == 0 || most > 64);
  });
}

} // namespace

void reverseBlocks(Module &module, Target &target) {
  Function &kernel = entryPoint(module);
  if (threadsPerUnit(target).value_or(0) < leastThreadsPerUnit || target.variant.cooperative || orderMayShow(module) ||
      blocksMayDifferInLength(kernel))
    return;
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *backwards = builder.CreateIsNotNull(
      builder.CreateLoad(builder.getInt16Ty(), launchField(builder, target, offsetof(abi::LaunchInfo, backwards))));
  Dim3 groups = target.shape.groups.value_or(*target.variant.grid);
  for (unsigned axis = 0; axis < 3; axis++)
    for (CallInst *index : callsOf(module, std::string("llvm.nvvm.read.ptx.sreg.ctaid.") + "xyz"[axis])) {
      builder.SetInsertPoint(index);
      Value *forwards = builder.Insert(index->clone());
      index->replaceAllUsesWith(builder.CreateSelect(
          backwards, builder.CreateNUWSub(builder.getInt32(groups[axis] - 1), forwards), forwards));
      index->eraseFromParent();
    }
  target.shape.reversible = true;
  target.remarks.emplace_back("every other launch runs its blocks backwards");
}

} // namespace chip
