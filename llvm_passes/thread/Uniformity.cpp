#include "thread/Uniformity.h"

#include "image/DeviceAbi.h"
#include "simt/SyncPoints.h"
#include "support/Builtins.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace chip {
namespace {

constexpr unsigned allBits = ~0u;
constexpr unsigned laneBits = std::countr_zero(abi::warpSize);

bool waits(const Instruction &instruction) { return syncKindOf(instruction).has_value(); }

} // namespace

Uniformity::Uniformity(Function &kernel, const Target &target, Scope scope)
    : shape(target.variant.block), scope(scope), postDominators(kernel) {
  ReversePostOrderTraversal<Function *> order(&kernel);
  for (bool changed = true; std::exchange(changed, false);) {
    for (BasicBlock *block : order) {
      if (scope == Scope::Warp && !isUniform(block) && any_of(*block, waits) && apart.insert(block).second) {
        keepApartAfter(*block);
        changed = true;
      }
      for (Instruction &instruction : *block) {
        unsigned known = varyingBits(&instruction);
        if (known == allBits)
          continue;
        unsigned found = evaluate(instruction);
        if (found <= known)
          continue;
        changed = true;
        // A second rise could be the first of many, around a loop.
        bits[&instruction] = known ? allBits : found;
        if (instruction.isTerminator() && !known)
          diverge(*block);
      }
    }
  }
}

/// Everything between a divergent branch and the place where its paths must meet again.
void Uniformity::diverge(const BasicBlock &branch) {
  const BasicBlock *join = postDominators.getNode(&branch)->getIDom()->getBlock();
  joins.insert(join);
  SmallVector<const BasicBlock *> pending(successors(&branch));
  while (!pending.empty())
    if (const BasicBlock *block = pending.pop_back_val(); block != join && divergent.insert(block).second)
      append_range(pending, successors(block));
}

/// Where only some lanes wait, the others run on past the place where their paths meet, as far as a barrier.
void Uniformity::keepApartAfter(const BasicBlock &wait) {
  SmallVector<const BasicBlock *> pending(successors(&wait));
  while (!pending.empty()) {
    const BasicBlock *block = pending.pop_back_val();
    if (syncKindOf(*block->getFirstNonPHI()) != SyncKind::Barrier && apart.insert(block).second) {
      divergent.insert(block);
      append_range(pending, successors(block));
    }
  }
}

unsigned Uniformity::evaluate(const Instruction &instruction) const {
  const BasicBlock *block = instruction.getParent();
  if (!isUniform(block) || isa<AllocaInst>(instruction) || instruction.isAtomic() || instruction.isVolatile())
    return allBits;
  if (const auto *phi = dyn_cast<PHINode>(&instruction)) {
    if (joins.contains(block) && !phi->hasConstantValue())
      return allBits;
    return *max_element(map_range(phi->incoming_values(), [&](const Value *value) { return varyingBits(value); }));
  }
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    return evaluateCall(*call);
  if (all_of(instruction.operands(), [&](const Value *operand) { return isUniform(operand); }))
    return 0;
  return instruction.getType()->isIntegerTy() ? evaluateArithmetic(instruction) : allBits;
}

unsigned Uniformity::evaluateCall(const CallInst &call) const {
  StringRef name = calleeName(&call);
  if (name == "__chip_thread_idx")
    return evaluateIndex(constantArgument(call, 0));
  if (name == "__chip_lane_id")
    return laneBits;
  auto uniform = [&](unsigned index) { return isUniform(call.getArgOperand(index)); };
  if (std::optional<SyncKind> kind = syncKindOf(call)) {
    bool agreed = kind == SyncKind::ActiveMask || (kind == SyncKind::Ballot && uniform(0)) ||
                  (kind == SyncKind::ReadLane && (uniform(1) || uniform(2)));
    return scope == Scope::Warp && agreed ? 0 : allBits;
  }
  return call.doesNotAccessMemory() && all_of(seq<unsigned>(call.arg_size()), uniform) ? 0 : allBits;
}

unsigned Uniformity::evaluateIndex(unsigned axis) const {
  if (!shape)
    return allBits;
  if ((*shape)[axis] == 1)
    return 0;
  if (scope == Scope::Block)
    return allBits;
  // The number of threads in one step along the axis, and in the whole axis.
  unsigned step = axis == 0 ? 1 : axis == 1 ? shape->x : shape->x * shape->y, span = step * (*shape)[axis];
  if (step % abi::warpSize == 0)
    return 0;
  if (!isPowerOf2_32(step))
    return allBits;
  if (span % abi::warpSize == 0 || span == shape->count())
    return laneBits - Log2_32(step);
  return span < abi::warpSize ? Log2_32_Ceil((*shape)[axis]) : allBits;
}

/// Follows the lane through index arithmetic, to prove `index / 32` or `index < 64` the same in a warp.
unsigned Uniformity::evaluateArithmetic(const Instruction &instruction) const {
  const Value *left = instruction.getOperand(0);
  if (isa<ZExtInst, TruncInst, FreezeInst>(instruction))
    return varyingBits(left);
  unsigned width = left->getType()->getScalarSizeInBits();
  if (isa<SExtInst>(instruction))
    return varyingBits(left) < width ? varyingBits(left) : allBits;
  if (!isa<BinaryOperator, ICmpInst>(instruction) || !left->getType()->isIntegerTy())
    return allBits;

  const Value *right = instruction.getOperand(1);
  unsigned varying = std::max(varyingBits(left), varyingBits(right));
  if (varying >= width)
    return allBits;
  // The low bits of the operand that is uniform, if one is.
  KnownBits fixed(width);
  if (isUniform(left) || isUniform(right))
    fixed = computeKnownBits(isUniform(left) ? left : right, instruction.getDataLayout());
  bool zeros = fixed.countMinTrailingZeros() >= varying, ones = fixed.countMinTrailingOnes() >= varying;
  const APInt *amount = nullptr;
  bool shifts = match(right, m_APInt(amount)) && amount->ult(width);

  switch (instruction.getOpcode()) {
  case Instruction::Add: return zeros ? varying : allBits;
  case Instruction::And: return zeros ? 0 : varying;
  case Instruction::Or:
  case Instruction::Xor: return varying;
  case Instruction::Shl: return shifts ? varying + amount->getZExtValue() : allBits;
  case Instruction::LShr:
  case Instruction::AShr: return shifts ? varying - std::min<unsigned>(varying, amount->getZExtValue()) : allBits;
  case Instruction::UDiv: return zeros && isUniform(right) ? 0 : allBits;
  case Instruction::ICmp: {
    const auto &compare = cast<ICmpInst>(instruction);
    CmpInst::Predicate predicate = isUniform(right) ? compare.getPredicate() : compare.getSwappedPredicate();
    bool boundStartsRun = ICmpInst::isLT(predicate) || ICmpInst::isGE(predicate);
    return !compare.isEquality() && (boundStartsRun ? zeros : ones) ? 0 : allBits;
  }
  default: return allBits;
  }
}

} // namespace chip
