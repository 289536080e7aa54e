#include "thread/ThreadMode.h"

#include "image/DeviceAbi.h"
#include "simt/Continuations.h"
#include "simt/Kernel.h"
#include "simt/SharedMemory.h"
#include "simt/SyncPoints.h"
#include "support/Builtins.h"
#include "support/DriverBuiltins.h"
#include "support/Optimize.h"
#include "thread/Uniformity.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace chip {
namespace {

bool isWarpLevel(const CallInst *point) { return syncKindOf(*point) != SyncKind::Barrier; }
bool isYield(const CallInst *point) { return syncKindOf(*point) == SyncKind::Yield; }

/// How a kernel's synchronisation points are carried out.
struct Plan {
  /// Those that every work-item concerned reaches together, and the driver can do as they are.
  std::vector<CallInst *> direct;
  /// The others, for which the kernel from `start` on runs inside a loop.
  std::vector<CallInst *> suspended;
  Instruction *start = nullptr;
};

/// The last place before all of `points` that every thread passes exactly once.
Instruction *findStart(ArrayRef<CallInst *> points, DominatorTree &dominators) {
  Function &kernel = *points.front()->getFunction();
  PostDominatorTree postDominators(kernel);
  LoopInfo loops(dominators);
  Instruction *start = points.front();
  for (CallInst *point : points)
    start = dominators.findNearestCommonDominator(start, point);
  while (loops.getLoopFor(start->getParent()) || !postDominators.dominates(start->getParent(), &kernel.getEntryBlock()))
    start = dominators.getNode(start->getParent())->getIDom()->getBlock()->getTerminator();
  return start;
}

Plan makePlan(Function &kernel, const std::vector<CallInst *> &points, const Target &target) {
  Uniformity block(kernel, target, Scope::Block);
  std::optional<Uniformity> warp;
  if (target.capabilities.subgroups)
    warp.emplace(kernel, target, Scope::Warp);
  auto isNative = [&](CallInst *point) { return warp && warp->isUniform(point->getParent()) && !isYield(point); };
  auto isDirect = [&](CallInst *point) {
    return (block.isUniform(point->getParent()) && !isYield(point)) || (isWarpLevel(point) && isNative(point));
  };
  if (all_of(points, isDirect))
    return {points, {}, nullptr};

  // Emulated warp operations join the loop, so that only one of the two needs local memory.
  auto forcesLoop = [&](CallInst *point) { return !isDirect(point) || (!warp && isWarpLevel(point)); };
  DominatorTree dominators(kernel);
  Plan plan{{}, {}, findStart(to_vector(make_filter_range(points, forcesLoop)), dominators)};
  bool warpsStayWhole = all_of(points, isNative);
  for (CallInst *point : points) {
    bool inLoop = point == plan.start || dominators.dominates(plan.start, point);
    (inLoop && !(warpsStayWhole && isWarpLevel(point)) ? plan.suspended : plan.direct).push_back(point);
  }
  return plan;
}

class Lowering {
public:
  Lowering(Module &module, Target &target, bool subgroups)
      : module(module), target(target), subgroups(subgroups), builder(&entryPoint(module).getEntryBlock().front()),
        warps(divideCeil(maxThreads(target), abi::warpSize)) {
    auto [width, height, depth] = loadBlockSize(builder, target);
    threads = builder.CreateMul(builder.CreateMul(width, height), depth);
    auto localId = [&](unsigned axis) -> Value * {
      if (target.variant.block && (*target.variant.block)[axis] == 1)
        return builder.getInt32(0);
      return driver::call(builder, driver::localId, builder.getInt32(axis));
    };
    // Drivers may form subgroups along x alone.
    const std::optional<Dim3> &block = target.variant.block;
    target.shape.linearItems = subgroups && !(block && (block->x % abi::warpSize == 0 || block->x == block->count()));
    if (target.shape.linearItems) {
      thread = driver::call(builder, driver::localId, builder.getInt32(0));
      Value *row = builder.CreateUDiv(thread, width);
      axes = {builder.CreateURem(thread, width), builder.CreateURem(row, height), builder.CreateUDiv(row, height)};
    } else {
      axes = {localId(0), localId(1), localId(2)};
      Value *row = builder.CreateAdd(builder.CreateMul(axes[2], height), axes[1]);
      thread = builder.CreateAdd(builder.CreateMul(row, width), axes[0]);
    }
  }

  void lower(const Plan &plan) {
    if (plan.start)
      splitAtSyncPoints(*plan.start, plan.suspended, chooseLoop(plan.suspended), target);
    for (CallInst *point : plan.direct) {
      builder.SetInsertPoint(point);
      if (Value *result = subgroups ? lowerNative(*point) : lowerTogether(*point); !point->use_empty())
        point->replaceAllUsesWith(result);
      point->eraseFromParent();
    }
    if (exchange)
      inlineSimtLibrary(module, target);
    replaceThreadIndices(module, axes, thread);
  }

private:
  Value *allocate(unsigned words) {
    uint64_t used = sharedBytes(module), needed = words * sizeof(uint32_t);
    if (used + needed > target.capabilities.localMemoryBytes)
      throw Unsupported("its synchronisation needs " + std::to_string(needed) + " bytes of local memory beside " +
                        std::to_string(used) + " of shared memory, and the device has " +
                        std::to_string(target.capabilities.localMemoryBytes));
    return createSharedWords(module, words, "synchronisation");
  }

  ResumeLoop chooseLoop(ArrayRef<CallInst *> points) {
    constexpr unsigned requestWords = sizeof(abi::SyncRequest) / sizeof(uint32_t);
    if (none_of(points, isWarpLevel))
      return {"__chip_run_barriers", {allocate(2), thread, threads}};
    if (!subgroups)
      return {"__chip_run_in_memory", {allocate(2 + warps * (1 + abi::warpSize * requestWords)), thread, threads}};
    if (all_of(points, isWarpLevel) && none_of(points, isYield))
      return {"__chip_run_subgroup", {ConstantPointerNull::get(builder.getPtrTy()), thread, threads}};
    return {"__chip_run_subgroups", {allocate(4), thread, threads}};
  }

  Value *sourceLane(CallInst &point) {
    return builder.CreateAnd(builder.CreateFreeze(point.getArgOperand(2)), abi::warpSize - 1);
  }

  Value *lowerNative(CallInst &point) {
    switch (*syncKindOf(point)) {
    case SyncKind::Barrier: return driver::call(builder, driver::groupBarrier);
    case SyncKind::ReadLane:
      return driver::call(builder, driver::subgroupShuffle, {point.getArgOperand(1), sourceLane(point)});
    case SyncKind::Ballot:
      return builder.CreateAnd(driver::call(builder, driver::subgroupBallot, point.getArgOperand(1)),
                               point.getArgOperand(0));
    case SyncKind::ActiveMask: return existingLanes();
    default: return driver::call(builder, driver::subgroupBarrier);
    }
  }

  Value *lowerTogether(CallInst &point) {
    switch (*syncKindOf(point)) {
    case SyncKind::ReadLane:
      return createCall(builder, "__chip_read_lane_together", point.getType(),
                        {nextHalf(), thread, point.getArgOperand(1), sourceLane(point)});
    case SyncKind::Ballot: {
      Value *votes =
          createCall(builder, "__chip_ballot_together", point.getType(), {nextHalf(), thread, point.getArgOperand(1)});
      return builder.CreateAnd(votes, builder.CreateAnd(point.getArgOperand(0), existingLanes()));
    }
    case SyncKind::ActiveMask: return existingLanes();
    default: return driver::call(builder, driver::groupBarrier);
    }
  }

  Value *existingLanes() {
    Value *all = builder.getInt32(~0u);
    if (const auto *count = dyn_cast<ConstantInt>(threads); count && count->getZExtValue() % abi::warpSize == 0)
      return all;
    Value *warpEnd = builder.CreateAdd(builder.CreateOr(thread, abi::warpSize - 1), builder.getInt32(1));
    Value *missing = builder.CreateSelect(builder.CreateICmpUGT(warpEnd, threads), builder.CreateSub(warpEnd, threads),
                                          builder.getInt32(0));
    return builder.CreateLShr(all, missing);
  }

  /// Successive exchanges use alternate halves of their memory, so that each needs one barrier.
  Value *nextHalf() {
    Type *word = builder.getInt32Ty();
    if (!exchange) {
      exchange = allocate(2 * warps * abi::warpSize);
      IRBuilder<> entry(&entryPoint(module).getEntryBlock().front());
      half = entry.CreateAlloca(word);
      entry.CreateStore(entry.getInt32(0), half);
    }
    Value *offset = builder.CreateLoad(word, half);
    builder.CreateStore(builder.CreateXor(offset, warps * abi::warpSize), half);
    return builder.CreateInBoundsGEP(word, exchange, offset);
  }

  Module &module;
  Target &target;
  bool subgroups;
  IRBuilder<> builder;
  unsigned warps;
  std::array<Value *, 3> axes;
  Value *thread, *threads, *exchange = nullptr, *half = nullptr;
};

} // namespace

void lowerToThreadMode(Module &module, Target &target) {
  expandBarrierCounts(module, target);
  markSyncPoints(module, target);

  Function &kernel = entryPoint(module);
  std::vector<CallInst *> points = findSyncPoints(kernel);
  if (points.empty() && callsOf(module, "__chip_lane_id").empty())
    return;
  Plan plan = makePlan(kernel, points, target);
  Lowering(module, target, target.capabilities.subgroups && any_of(points, isWarpLevel)).lower(plan);
  runPipeline(module, "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,adce)");
}

} // namespace chip
