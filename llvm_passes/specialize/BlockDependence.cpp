#include "specialize/BlockDependence.h"

#include "support/Builtins.h"
#include "support/SpaceAnalysis.h"
#include "support/Target.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace chip {
namespace {

bool isConvergent(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->isConvergent() && calleeName(call).starts_with("__chip_") && calleeName(call) != "__chip_fence";
}

/// Once serves all blocks.
bool onlySynchronizes(const Instruction &instruction) {
  return is_contained<StringRef>({"__chip_barrier", "__chip_sync_warp", "__chip_fence"}, calleeName(&instruction));
}

/// The plain stores to `variable`; none if it may be written in any other way.
std::optional<SmallVector<StoreInst *>> storesTo(GlobalVariable &variable) {
  SmallVector<StoreInst *> stores;
  SetVector<Value *> pointers;
  pointers.insert(&variable);
  for (size_t next = 0; next < pointers.size(); next++)
    for (Use &use : pointers[next]->uses()) {
      auto *store = dyn_cast<StoreInst>(use.getUser());
      if (SpaceAnalysis::forwardsPointers(use.getUser()))
        pointers.insert(use.getUser());
      else if (store && store->isSimple() && use.getOperandNo() == 1 &&
               store->getPointerOperand()->stripInBoundsOffsets() == &variable)
        stores.push_back(store);
      else if (!isa<LoadInst>(use.getUser()))
        return std::nullopt;
    }
  return stores;
}

bool dependsOnData(Instruction &branch, const SetVector<Value *> &varying) {
  SetVector<Instruction *> sources;
  sources.insert(&branch);
  for (size_t next = 0; next < sources.size(); next++)
    for (Value *operand : sources[next]->operands())
      if (isa<Instruction>(operand) && varying.contains(operand))
        sources.insert(cast<Instruction>(operand));
  return any_of(sources, [](Instruction *source) { return source->mayReadFromMemory(); });
}

BlockDependence::Region regionOf(Instruction &branch, const PostDominatorTree &postDominators) {
  BlockDependence::Region region{&branch, {}, postDominators.getNode(branch.getParent())->getIDom()->getBlock()};
  auto follow = [&](BasicBlock *block) {
    for (BasicBlock *successor : successors(block))
      if (successor != region.join)
        region.blocks.insert(successor);
  };
  follow(branch.getParent());
  for (size_t next = 0; next < region.blocks.size(); next++)
    follow(region.blocks[next]);
  return region;
}

} // namespace

BlockDependence::BlockDependence(Function &kernel, unsigned axis) {
  // A variable that all blocks fill alike is filled once.
  DenseMap<Value *, GlobalVariable *> fills;
  for (GlobalVariable &variable : kernel.getParent()->globals()) {
    if (variable.getAddressSpace() != SharedSpace)
      continue;
    if (auto stores = storesTo(variable))
      for (StoreInst *store : *stores)
        fills[store] = &variable;
    else
      varying.insert(&variable);
  }
  for (Instruction &instruction : instructions(kernel)) {
    bool isIndex =
        calleeName(&instruction) == "__chip_block_idx" && constantArgument(cast<CallInst>(instruction), 0) == axis;
    if (isIndex ||
        (instruction.mayHaveSideEffects() && !fills.contains(&instruction) && !onlySynchronizes(instruction)))
      varying.insert(&instruction);
  }

  PostDominatorTree postDominators(kernel);
  for (size_t next = 0; next < varying.size() && canRunInStep; next++) {
    varying.insert(varying[next]->user_begin(), varying[next]->user_end());
    if (GlobalVariable *variable = fills.lookup(varying[next]))
      varying.insert(variable);
    auto *branch = dyn_cast<Instruction>(varying[next]);
    if (!branch || !branch->isTerminator())
      continue;
    const Region &region = regions.emplace_back(regionOf(*branch, postDominators));
    canRunInStep = region.join && !region.blocks.contains(branch->getParent());
    if (!canRunInStep)
      break;
    for (PHINode &phi : region.join->phis())
      varying.insert(&phi);
    for (BasicBlock *block : region.blocks)
      for (Instruction &instruction : *block) {
        canRunInStep &= !isConvergent(instruction);
        auto isOutside = [&](User *user) { return !region.blocks.contains(cast<Instruction>(user)->getParent()); };
        if (fills.contains(&instruction) || any_of(instruction.users(), isOutside))
          varying.insert(&instruction);
      }
  }
  for (Region &region : regions)
    region.unpredictable = dependsOnData(*region.branch, varying);
}

} // namespace chip
