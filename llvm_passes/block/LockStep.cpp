#include "block/LockStep.h"

#include "block/Passes.h"
#include "image/DeviceAbi.h"
#include "simt/Continuations.h"
#include "simt/Kernel.h"
#include "simt/SyncPoints.h"
#include "support/Builtins.h"
#include "support/DriverBuiltins.h"
#include "support/Optimize.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace chip {
namespace {

bool isBarrier(const Instruction &instruction) { return syncKindOf(instruction) == SyncKind::Barrier; }

bool affectsOthers(const Instruction &instruction) {
  const auto *store = dyn_cast<StoreInst>(&instruction);
  return store ? !isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand())) : instruction.mayWriteToMemory();
}

/// Whether a lane at one of `starts` can come to an instruction that `matters`, by its next barrier at the latest.
bool reaches(ArrayRef<BasicBlock *> starts, function_ref<bool(const Instruction &)> matters) {
  SetVector<BasicBlock *> blocks(starts.begin(), starts.end());
  for (size_t index = 0; index < blocks.size(); index++) {
    BasicBlock *block = blocks[index];
    auto stop = find_if(*block, [&](const Instruction &next) { return matters(next) || isBarrier(next); });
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

bool isExact(const Instruction &instruction, const Separation &separation, const Shapes &shapes) {
  std::optional<SyncKind> kind = syncKindOf(instruction);
  if (kind == SyncKind::Barrier)
    return !reaches(separation.waiting, affectsOthers);
  if (kind == SyncKind::Yield)
    return !reaches(separation.waiting,
                    [](const Instruction &other) { return affectsOthers(other) && !isBarrier(other); });
  if (!kind || !abi::hasMask(*kind) ||
      namesOwnSide(cast<CallInst>(instruction), shapes.of(separation.condition), shapes))
    return true;
  return !reaches(separation.waiting, [&](const Instruction &other) {
    if (syncKindOf(other) != kind)
      return false;
    Value *mask = instruction.getOperand(0), *otherMask = other.getOperand(0);
    return mask == otherMask || !isa<ConstantInt>(mask) || !isa<ConstantInt>(otherMask);
  });
}

/// Once a lane has stopped at an inexact wait, the lanes of its warp are apart until they meet at a barrier. If that
/// is always the same one, the waits elsewhere can stay as they are.
std::vector<CallInst *> findWaitsToGather(Function &kernel, const BlockTree &tree, const Shapes &shapes) {
  std::vector<CallInst *> points = findSyncPoints(kernel);
  SetVector<const Instruction *> chosen;
  auto choose = [&](const Instruction &instruction) {
    if (syncKindOf(instruction))
      chosen.insert(&instruction);
    return false;
  };
  for (const Separation &separation : shapes.separations())
    for (const Instruction &instruction : *separation.block)
      if (!isExact(instruction, separation, shapes)) {
        if (isBarrier(instruction))
          return points;
        choose(instruction);
      }
  for (size_t index = 0; index < chosen.size(); index++) {
    const Instruction *point = chosen[index];
    const BasicBlock *block = point->getParent();
    // Lanes that resume in the middle of a loop may meet the others a trip later.
    if (const Loop *loop = tree.loops().getLoopFor(block))
      for (CallInst *other : points)
        if (loop->getOutermostLoop()->contains(other))
          choose(*other);
    for (const Separation &separation : shapes.separations())
      if (separation.block == block)
        reaches(separation.waiting, choose);
    auto rest = make_range(point->getIterator(), block->end());
    if (none_of(rest, [&](const Instruction &next) { return choose(next) || isBarrier(next); }))
      reaches(to_vector(successors(const_cast<BasicBlock *>(block))), choose);
  }
  if (count_if(chosen, [](const Instruction *point) { return isBarrier(*point); }) <= 1)
    std::erase_if(points, [&](CallInst *point) { return !chosen.contains(point); });
  return points;
}

} // namespace

bool isLockStepExact(const Shapes &shapes) {
  return all_of(shapes.separations(), [&](const Separation &separation) {
    return all_of(*separation.block, [&](const Instruction &next) { return isExact(next, separation, shapes); });
  });
}

// Thread mode solves the same problem for work-items, so a gang plays the part of its subgroup.
void gatherWaits(Function &kernel, const BlockTree &tree, const Shapes &shapes, Target &target) {
  Module &module = *kernel.getParent();
  std::vector<CallInst *> points = findWaitsToGather(kernel, tree, shapes);
  Instruction &start = kernel.getEntryBlock().front();
  IRBuilder<> entry(&start);
  Value *allLanes = entry.getInt32(~0u);
  ResumeLoop loop{any_of(points, isWarpLevel) ? "__chip_run_lanes" : "__chip_run_lanes_to_barriers",
                  {gang::createPlace(entry)}};
  splitAtSyncPoints(start, points, loop, target);

  replaceCalls(module, driver::subgroupBarrier, [&](IRBuilder<> &builder, CallInst &) {
    return createSync(builder, "__chip_sync_warp", builder.getVoidTy(), allLanes);
  });
  replaceCalls(module, driver::subgroupShuffle, [&](IRBuilder<> &builder, CallInst &call) {
    return createSync(builder, "__chip_read_lane", call.getType(), {allLanes, call.getOperand(0), call.getOperand(1)});
  });
  replaceCalls(module, driver::subgroupBallot, [&](IRBuilder<> &builder, CallInst &call) {
    return createSync(builder, "__chip_ballot", call.getType(), {allLanes, call.getOperand(0)});
  });
  runPipeline(module, "function(sroa,early-cse,simplifycfg)");
  normalize(kernel);
}

} // namespace chip
