// LLVM makes a switch of any chain of comparisons, and then never removes its branches.
#include "nvptx/Passes.h"
#include "support/Rewrite.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace chip {
namespace {

/// Of selects and other instructions. A warp whose threads disagree pays more than this for the branches.
constexpr size_t mostInstructions = 32;

bool isCheap(const Instruction &instruction) {
  return instruction.isTerminator() ||
         (isSafeToSpeculativelyExecute(&instruction) && !isa<LoadInst, CallInst>(instruction) &&
          instruction.getOpcode() != Instruction::FDiv && !instruction.isIntDivRem());
}

bool isArm(BasicBlock *block, const SwitchInst &choice) {
  return block->getUniquePredecessor() == choice.getParent() && block->getSingleSuccessor() && all_of(*block, isCheap);
}

void flatten(SwitchInst &choice) {
  BasicBlock *head = choice.getParent(), *join = nullptr;
  SetVector<BasicBlock *> arms;
  for (BasicBlock *successor : successors(&choice)) {
    if (isArm(successor, choice)) {
      arms.insert(successor);
      successor = successor->getSingleSuccessor();
    }
    if (join && join != successor)
      return;
    join = successor;
  }
  size_t cost = choice.getNumCases() * (1 + range_size(join->phis()));
  for (BasicBlock *arm : arms)
    cost += arm->size() - 1;
  if (cost > mostInstructions)
    return;

  for (BasicBlock *arm : arms)
    head->splice(choice.getIterator(), arm, arm->begin(), arm->getTerminator()->getIterator());
  IRBuilder<> builder(&choice);
  for (PHINode &phi : join->phis()) {
    auto valueBy = [&](BasicBlock *successor) {
      return phi.getIncomingValueForBlock(successor == join ? head : successor);
    };
    Value *usual = valueBy(choice.getDefaultDest()), *chosen = usual;
    for (auto option : choice.cases())
      if (Value *value = valueBy(option.getCaseSuccessor()); value != usual)
        chosen =
            builder.CreateSelect(builder.CreateICmpEQ(choice.getCondition(), option.getCaseValue()), value, chosen);
    phi.removeIncomingValueIf([&](unsigned index) { return phi.getIncomingBlock(index) == head; }, false);
    phi.addIncoming(chosen, head);
  }
  builder.CreateBr(join);
  choice.eraseFromParent();
  DeleteDeadBlocks(arms.getArrayRef());
}

} // namespace

void flattenSwitches(Module &module, Target &) {
  for (SwitchInst *choice : instructionsOf<SwitchInst>(module))
    flatten(*choice);
}

} // namespace chip
