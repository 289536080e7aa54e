#include "block/LockStep.h"

#include "block/Passes.h"
#include "image/DeviceAbi.h"
#include "simt/Continuations.h"
#include "simt/Kernel.h"
#include "simt/SharedMemory.h"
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

} // namespace

bool isLockStepExact(const Shapes &shapes) {
  return all_of(shapes.separations(), [&](const Separation &separation) {
    return all_of(*separation.block, [&](const Instruction &next) { return isExact(next, separation, shapes); });
  });
}

// Thread mode solves the same problem for work-items, so a gang plays the part of its subgroup.
void gatherWaits(Function &kernel, Target &target) {
  Module &module = *kernel.getParent();
  std::vector<CallInst *> points = findSyncPoints(kernel);
  bool barriersOnly = all_of(points, [](CallInst *point) { return isBarrier(*point); });
  Instruction &start = kernel.getEntryBlock().front();
  IRBuilder<> entry(&start);
  Value *flags = createSharedWords(module, 4, "flags"), *allLanes = entry.getInt32(~0u);
  ResumeLoop loop{barriersOnly ? "__chip_run_barriers" : "__chip_run_subgroups",
                  {flags, gang::createPlace(entry), entry.getInt32(0)}};
  splitAtSyncPoints(start, points, loop, target);

  replaceCalls(module, driver::groupBarrier, [](IRBuilder<> &builder, CallInst &) {
    return createSync(builder, "__chip_barrier", builder.getVoidTy());
  });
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
