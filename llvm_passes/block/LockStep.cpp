#include "block/LockStep.h"

#include "image/DeviceAbi.h"
#include "simt/SyncPoints.h"
#include "support/Builtins.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace chip {
namespace {

bool isBarrier(const Instruction &instruction) { return syncKindOf(instruction) == SyncKind::Barrier; }

/// No lane passes this while another of its warp polls.
bool holdsWholeWarp(const Instruction &instruction) {
  std::optional<SyncKind> kind = syncKindOf(instruction);
  auto *mask = kind && abi::hasMask(*kind) ? dyn_cast<ConstantInt>(instruction.getOperand(0)) : nullptr;
  return kind == SyncKind::Barrier || (mask && mask->isMinusOne());
}

/// Another thread can see that a lane has done this.
bool leavesTrace(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return !isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
  std::optional<SyncKind> kind = syncKindOf(instruction);
  return instruction.mayWriteToMemory() && !isa<LoadInst>(instruction) && !(kind && abi::reconverges(*kind)) &&
         !is_contained<StringRef>({"__chip_fence", "__chip_sleep", "__chip_clock"}, calleeName(&instruction));
}

using Test = function_ref<bool(const Instruction &)>;

/// Whether a lane at one of `starts` can come to an instruction that `matters`, before it is past one that `stops` it.
bool reaches(ArrayRef<BasicBlock *> starts, Test matters, Test stops) {
  SetVector<BasicBlock *> blocks(starts.begin(), starts.end());
  for (size_t index = 0; index < blocks.size(); index++) {
    BasicBlock *block = blocks[index];
    auto stop = find_if(*block, [&](const Instruction &next) { return matters(next) || stops(next); });
    if (stop == block->end())
      blocks.insert(succ_begin(block), succ_end(block));
    else if (matters(*stop))
      return true;
  }
  return false;
}

/// Whether all the lanes that `operation` names went the same way at a branch on `condition`.
bool namesOwnSide(const CallInst &operation, const Shape &condition, const Shapes &shapes) {
  const auto *active = dyn_cast<CallInst>(operation.getArgOperand(0));
  if (condition.isFlatOver(abi::warpSize) ||
      (active && syncKindOf(*active) == SyncKind::ActiveMask && active->getParent() == operation.getParent()))
    return true;
  const Shape &mask = shapes.of(operation.getArgOperand(0));
  if (!mask.isConstant() || condition.isVarying())
    return false;
  unsigned group = condition.flatGroup();
  return all_of(seq(shapes.gang.width), [&](unsigned lane) {
    uint32_t named = mask.at(lane), side = maskTrailingOnes<uint32_t>(group) << (lane % abi::warpSize & -group);
    return !(named >> lane % abi::warpSize & 1) || !(named & ~side);
  });
}

} // namespace

bool isExact(const Instruction &instruction, ArrayRef<BasicBlock *> waiting, const Shape &condition,
             const Shapes &shapes) {
  std::optional<SyncKind> kind = syncKindOf(instruction);
  if (kind == SyncKind::Barrier)
    return !reaches(waiting, leavesTrace, isBarrier);
  if (kind == SyncKind::Yield) {
    // Lanes of other warps are not held by this warp's operations.
    auto *holds = shapes.gang.width == abi::warpSize ? holdsWholeWarp : isBarrier;
    return !reaches(waiting, [&](const Instruction &other) { return leavesTrace(other) && !holds(other); }, holds);
  }
  if (!kind || !abi::hasMask(*kind) || namesOwnSide(cast<CallInst>(instruction), condition, shapes))
    return true;
  auto joins = [&](const Instruction &other) {
    if (syncKindOf(other) != kind)
      return false;
    Value *mask = instruction.getOperand(0), *otherMask = other.getOperand(0);
    return mask == otherMask || !isa<ConstantInt>(mask) || !isa<ConstantInt>(otherMask);
  };
  return !reaches(waiting, joins, isBarrier);
}

bool isExact(const Separation &separation, const Shapes &shapes) {
  const Shape &condition = shapes.of(cast<BranchInst>(separation.branch->getTerminator())->getCondition());
  return all_of(*separation.block,
                [&](const Instruction &next) { return isExact(next, separation.waiting, condition, shapes); });
}

bool isLockStepExact(const Shapes &shapes) {
  return all_of(shapes.separations(), [&](const Separation &separation) { return isExact(separation, shapes); });
}

} // namespace chip
