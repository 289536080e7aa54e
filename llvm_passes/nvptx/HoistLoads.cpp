// A load moves up to a block that runs exactly when its own does, so that it is in flight during what lies between.
#include "nvptx/Passes.h"
#include "support/Builtins.h"
#include "support/LaunchInfo.h"
#include "support/Rewrite.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace chip {
namespace {

/// The registers that moved loads may hold at the end of a block.
constexpr uint64_t mostWords = 12;
constexpr size_t mostAddressInstructions = 16, mostBlocksBetween = 32;

/// The driver's compiler gives these a branch for their rare cases.
bool hidesBranch(const Instruction &instruction) {
  return instruction.getOpcode() == Instruction::FDiv || calleeName(&instruction).starts_with("llvm.sqrt.");
}

bool mayPass(const LoadInst &load, const Instruction &other) {
  if (!other.mayHaveSideEffects() || calleeName(&other).starts_with("llvm.nvvm.shfl.") ||
      calleeName(&other).starts_with("llvm.nvvm.vote.") || isa<AssumeInst>(other) || other.isLifetimeStartOrEnd())
    return true;
  if (load.hasMetadata(LLVMContext::MD_invariant_load))
    return !isa<CallInst>(other);
  const auto *store = dyn_cast<StoreInst>(&other);
  if (!store || !store->isSimple())
    return false;
  if (!is_contained<unsigned>({FlatSpace, GlobalSpace}, store->getPointerAddressSpace()))
    return true;
  MDNode *own = load.getMetadata(LLVMContext::MD_alias_scope), *spared = store->getMetadata(LLVMContext::MD_noalias);
  return own && spared && own->getNumOperands() > 0 &&
         all_of(own->operands(), [&](Metadata *scope) { return is_contained(spared->operands(), scope); });
}

class Hoister {
public:
  explicit Hoister(Function &kernel) : dominators(kernel), postDominators(kernel), loops(dominators) {}

  void hoist(LoadInst &load) {
    uint64_t words = divideCeil(load.getDataLayout().getTypeStoreSize(load.getType()), 4);
    for (BasicBlock *above; (above = equivalentAbove(load)) && held[above] + words <= mostWords;) {
      SetVector<Instruction *> moved;
      if (!collect(load.getPointerOperand(), *above, moved))
        return;
      moved.insert(&load);
      for (Instruction *instruction : moved)
        instruction->moveBefore(above->getTerminator());
      held[above] += words;
    }
  }

private:
  /// The dominator of the load's block, if that runs as often and the load may pass all that lies between.
  BasicBlock *equivalentAbove(LoadInst &load) const {
    BasicBlock *own = load.getParent();
    DomTreeNode *parent = dominators.getNode(own)->getIDom();
    if (!parent || !postDominators.dominates(own, parent->getBlock()) || loops.isLoopHeader(own))
      return nullptr;
    SetVector<BasicBlock *> between(pred_begin(own), pred_end(own));
    for (size_t next = 0; next < between.size(); next++) {
      if (between.size() > mostBlocksBetween || loops.getLoopFor(between[next]) != loops.getLoopFor(own))
        return nullptr;
      if (between[next] != parent->getBlock())
        between.insert(pred_begin(between[next]), pred_end(between[next]));
    }
    between.remove(parent->getBlock());
    auto isPassed = [&](Instruction &other) { return mayPass(load, other); };
    bool free = !between.contains(own) && std::all_of(own->begin(), load.getIterator(), isPassed) &&
                all_of(between, [&](BasicBlock *block) { return all_of(*block, isPassed); });
    return free ? parent->getBlock() : nullptr;
  }

  /// Adds what `value` needs in order to exist at the end of `block`, operands first.
  bool collect(Value *value, BasicBlock &block, SetVector<Instruction *> &moved, size_t depth = 0) const {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || moved.contains(instruction) || dominators.dominates(instruction, block.getTerminator()))
      return true;
    if (depth + moved.size() >= mostAddressInstructions || isa<PHINode>(instruction) || hidesBranch(*instruction) ||
        instruction->mayReadOrWriteMemory() || instruction->mayHaveSideEffects() ||
        !all_of(instruction->operands(), [&](Value *operand) { return collect(operand, block, moved, depth + 1); }))
      return false;
    moved.insert(instruction);
    return true;
  }

  DominatorTree dominators;
  PostDominatorTree postDominators;
  LoopInfo loops;
  DenseMap<BasicBlock *, uint64_t> held;
};

} // namespace

void hoistLoads(Module &module, Target &) {
  Function &kernel = entryPoint(module);
  for (Instruction *instruction : instructionsOf(module))
    if (hidesBranch(*instruction) && instruction->getFunction() == &kernel)
      instruction->getParent()->splitBasicBlock(instruction);
  Hoister hoister(kernel);
  for (BasicBlock *block : ReversePostOrderTraversal(&kernel))
    for (Instruction &instruction : make_early_inc_range(*block))
      if (auto *load = dyn_cast<LoadInst>(&instruction);
          load && load->isSimple() && load->getPointerAddressSpace() == GlobalSpace)
        hoister.hoist(*load);
}

} // namespace chip
