#include "thread/ThreadMode.h"

#include "image/DeviceAbi.h"
#include "simt/Continuations.h"
#include "simt/Kernel.h"
#include "simt/SharedMemory.h"
#include "simt/SyncPoints.h"
#include "support/Builtins.h"
#include "support/DriverBuiltins.h"
#include "support/Optimize.h"
#include "thread/Plan.h"

using namespace llvm;

namespace chip {
namespace {

bool isYield(const CallInst *point) { return syncKindOf(*point) == SyncKind::Yield; }
bool exchangesWords(const CallInst *point) {
  return syncKindOf(*point) == SyncKind::Ballot || syncKindOf(*point) == SyncKind::ReadLane;
}

/// A function of bitcode/simt/WorkGroup.cpp.
struct GroupLoop {
  StringRef name;
  unsigned localWords = 0;
};

/// The cheapest that can serve the plan.
GroupLoop chooseLoop(const Plan &plan, unsigned warps) {
  constexpr unsigned requestWords = sizeof(abi::SyncRequest) / sizeof(uint32_t);
  if (plan.suspended.empty())
    return {};
  if (none_of(plan.suspended, isWarpLevel))
    return {"__chip_run_barriers", 2};
  if (plan.subgroups && all_of(plan.suspended, isWarpLevel) && none_of(plan.suspended, isYield))
    return {"__chip_run_subgroup", 0};
  if (plan.subgroups)
    return {"__chip_run_subgroups", 4};
  if (plan.warpsStayWhole)
    return {"__chip_run_whole_warps", 4 + 2 * warps * abi::warpSize};
  return {"__chip_run_in_memory", 2 + warps * (1 + abi::warpSize * requestWords)};
}

class Lowering {
public:
  Lowering(Module &module, Target &target, const Plan &plan)
      : module(module), target(target), plan(plan), builder(&entryPoint(module).getEntryBlock().front()),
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
    target.shape.linearItems =
        plan.subgroups && !(block && (block->x % abi::warpSize == 0 || block->x == block->count()));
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

  void lower() {
    GroupLoop loop = chooseLoop(plan, warps);
    bool exchanges = !plan.subgroups && any_of(plan.direct, exchangesWords);
    memory = allocate(std::max(loop.localWords, exchanges ? 2 * warps * abi::warpSize : 0));
    if (exchanges) {
      half = builder.CreateAlloca(builder.getInt32Ty());
      builder.CreateStore(builder.getInt32(0), half);
    }
    if (plan.start) {
      // The loop takes over the exchanges' memory.
      if (builder.SetInsertPoint(plan.start); exchanges)
        driver::call(builder, driver::groupBarrier);
      splitAtSyncPoints(*plan.start, plan.suspended, {loop.name, {memory, thread, threads}}, target);
    }
    for (CallInst *point : plan.direct) {
      builder.SetInsertPoint(point);
      if (Value *result = plan.subgroups ? lowerNative(*point) : lowerTogether(*point); !point->use_empty())
        point->replaceAllUsesWith(result);
      point->eraseFromParent();
    }
    if (exchanges)
      inlineLibrary(module, target, "simt");
    replaceThreadIndices(module, axes, thread);
  }

private:
  Value *allocate(unsigned words) {
    if (!words)
      return ConstantPointerNull::get(builder.getPtrTy());
    uint64_t used = sharedBytes(module), needed = words * sizeof(uint32_t);
    if (used + needed > target.capabilities.localMemoryBytes)
      throw Unsupported("its synchronisation needs " + std::to_string(needed) + " bytes of local memory beside " +
                        std::to_string(used) + " of shared memory, and the device has " +
                        std::to_string(target.capabilities.localMemoryBytes));
    return createSharedWords(module, words, "synchronisation");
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
    Value *offset = builder.CreateLoad(word, half);
    builder.CreateStore(builder.CreateXor(offset, warps * abi::warpSize), half);
    return builder.CreateInBoundsGEP(word, memory, offset);
  }

  Module &module;
  Target &target;
  const Plan &plan;
  IRBuilder<> builder;
  unsigned warps;
  std::array<Value *, 3> axes;
  Value *thread, *threads, *memory = nullptr, *half = nullptr;
};

} // namespace

void lowerToThreadMode(Module &module, Target &target) {
  expandBarrierCounts(module, target);
  markSyncPoints(module, target);

  Plan plan = makePlan(entryPoint(module), target);
  if (plan.direct.empty() && plan.suspended.empty() && callsOf(module, "__chip_lane_id").empty())
    return;
  Lowering(module, target, plan).lower();
  runPipeline(module, "function(sroa,sccp,early-cse,instcombine<no-verify-fixpoint>,simplifycfg<no-keep-loops>,adce)");
  // Threads resume in the middle of loops.
  makeReducible(entryPoint(module));
}

} // namespace chip
