// LLVM computes everything once, however long the result then fills a register. Where many values outlast a barrier,
// those that follow cheaply from the others are computed again, and more blocks fit a multiprocessor.
#include "nvptx/Passes.h"
#include "support/Builtins.h"
#include "support/LaunchInfo.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>

using namespace llvm;

namespace chip {
namespace {

/// Up to this many, a multiprocessor holds all the threads that it can.
constexpr size_t freeValues = 24;
constexpr unsigned longestChain = 3;

bool isCheap(const Instruction &instruction) {
  if (const auto *call = dyn_cast<CallInst>(&instruction); call && call->isInlineAsm())
    return is_contained({"shl", "shr", "shf"},
                        StringRef(cast<InlineAsm>(call->getCalledOperand())->getAsmString()).split('.').first);
  return instruction.getType()->isIntOrPtrTy() && !instruction.isIntDivRem() &&
         isa<BinaryOperator, GetElementPtrInst, ZExtInst, SExtInst, TruncInst>(instruction);
}

class Barrier {
public:
  Barrier(Instruction &call, ArrayRef<Instruction *> order, const DominatorTree &dominators, const LoopInfo &loops)
      : call(call), dominators(dominators), loops(loops) {
    for (Instruction *value : order)
      if (dominators.dominates(value, &call) && any_of(value->uses(), [&](Use &use) { return isLater(use); }))
        live.insert(value);
  }

  /// `number` tells this barrier from the others.
  void relieve(size_t number) {
    if (live.size() <= freeValues)
      return;
    copyText = " $0, $1; // after barrier " + std::to_string(number);
    for (Instruction *value : reverse(live))
      if (follows(*value, longestChain) && all_of(value->uses(), [&](Use &use) { return mayRecompute(use); }))
        recomputeLater(*value);
  }

private:
  bool isLater(const Use &use) const { return dominators.dominates(&call, use); }

  bool mayRecompute(const Use &use) const {
    auto *user = cast<Instruction>(use.getUser());
    return !isLater(use) || (!isa<PHINode>(user) && loops.getLoopFor(user->getParent()) ==
                                                        loops.getLoopFor(cast<Instruction>(use.get())->getParent()));
  }

  bool isAtHand(Value *value) const {
    auto *load = dyn_cast<LoadInst>(value);
    return !isa<Instruction>(value) || live.contains(cast<Instruction>(value)) || (load && parameterOffset(*load));
  }

  bool follows(Instruction &value, unsigned steps) const {
    return steps > 0 && isCheap(value) && all_of(value.operands(), [&](Value *operand) {
             return isAtHand(operand) || follows(*cast<Instruction>(operand), steps - 1);
           });
  }

  /// The code generator would merge a plain copy with the original again.
  Value *disguise(IRBuilder<> &builder, Value *value) const {
    unsigned bits = value->getType()->getScalarSizeInBits();
    if (!isa<Instruction>(value) || !value->getType()->isIntegerTy() || (bits != 32 && bits != 64))
      return value;
    return createInstruction(builder, "mov.b" + std::to_string(bits) + copyText, value->getType(), value);
  }

  Value *copy(IRBuilder<> &builder, Instruction &value) const {
    Instruction *again = value.clone();
    for (Use &operand : again->operands())
      operand = isAtHand(operand) ? disguise(builder, operand) : copy(builder, *cast<Instruction>(operand));
    return builder.Insert(again);
  }

  void recomputeLater(Instruction &value) const {
    for (Use &use : make_early_inc_range(value.uses()))
      if (isLater(use)) {
        IRBuilder<> builder(cast<Instruction>(use.getUser()));
        use = copy(builder, value);
      }
  }

  Instruction &call;
  const DominatorTree &dominators;
  const LoopInfo &loops;
  /// Each after its operands.
  SetVector<Instruction *> live;
  std::string copyText;
};

} // namespace

void recomputeAfterBarriers(Module &module, Target &) {
  constexpr size_t mostBarriers = 32;
  Function &kernel = entryPoint(module);
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  for (size_t number = 0; number < mostBarriers; number++) {
    std::vector<Instruction *> order, barriers;
    for (BasicBlock *block : ReversePostOrderTraversal(&kernel))
      for (Instruction &instruction : *block)
        (calleeName(&instruction).starts_with("llvm.nvvm.barrier0") ? barriers : order).push_back(&instruction);
    if (number == barriers.size())
      return;
    Barrier(*barriers[number], order, dominators, loops).relieve(number);
  }
}

} // namespace chip
