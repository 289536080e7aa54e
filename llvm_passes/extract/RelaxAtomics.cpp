#include "chip/builtins.h"
#include "extract/KernelForm.h"
#include "support/Builtins.h"
#include "support/Rewrite.h"

using namespace llvm;

namespace chip {
namespace {

constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;

Value *fenceBefore(Instruction *place, SyncScope::ID scope) {
  IRBuilder<> builder(place);
  LLVMContext &context = place->getContext();
  __chip_scope reach = scope == context.getOrInsertSyncScopeID("block")    ? __CHIP_SCOPE_BLOCK
                       : scope == context.getOrInsertSyncScopeID("system") ? __CHIP_SCOPE_SYSTEM
                                                                           : __CHIP_SCOPE_DEVICE;
  return createFence(builder, reach);
}

/// Returns the ordering that the instruction had.
AtomicOrdering relax(Instruction &instruction) {
  auto exchange = [](auto *atomic) {
    AtomicOrdering ordering = atomic->getOrdering();
    atomic->setOrdering(relaxed);
    atomic->setSyncScopeID(SyncScope::System);
    return ordering;
  };
  if (auto *load = dyn_cast<LoadInst>(&instruction))
    return exchange(load);
  if (auto *store = dyn_cast<StoreInst>(&instruction))
    return exchange(store);
  if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return exchange(update);
  auto &swap = cast<AtomicCmpXchgInst>(instruction);
  AtomicOrdering ordering = swap.getMergedOrdering();
  swap.setSuccessOrdering(relaxed);
  swap.setFailureOrdering(relaxed);
  swap.setSyncScopeID(SyncScope::System);
  return ordering;
}

} // namespace

CallInst *createFence(IRBuilderBase &builder, unsigned scope) {
  CallInst *fence = createCall(builder, "__chip_fence", builder.getVoidTy(), {builder.getInt32(scope)});
  fence->setDoesNotThrow();
  return fence;
}

void relaxAtomics(Module &module, Target &) {
  rewrite<FenceInst>(module,
                     [](IRBuilder<> &, FenceInst &fence) { return fenceBefore(&fence, fence.getSyncScopeID()); });
  for (Instruction *instruction : instructionsOf(module)) {
    if (!instruction->isAtomic())
      continue;
    SyncScope::ID scope = *getAtomicSyncScopeID(instruction);
    AtomicOrdering ordering = relax(*instruction);
    if (isReleaseOrStronger(ordering))
      fenceBefore(instruction, scope);
    if (isAcquireOrStronger(ordering))
      fenceBefore(instruction->getNextNode(), scope);
  }
}

} // namespace chip
