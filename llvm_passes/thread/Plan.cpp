#include "thread/Plan.h"

#include "simt/SyncPoints.h"
#include "thread/Uniformity.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace chip {
namespace {

/// The last place before all of `points` that the threads of a block pass together, and at most once.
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

} // namespace

Plan makePlan(Function &kernel, const Target &target) {
  std::vector<CallInst *> points = findSyncPoints(kernel);
  if (points.empty())
    return {};
  // Uniformity judges whole basic blocks, and lanes that were apart meet at a barrier.
  for (CallInst *point : points)
    if (!isWarpLevel(point))
      point->getParent()->splitBasicBlock(point);
  Uniformity block(kernel, target, Scope::Block), warp(kernel, target, Scope::Warp);
  auto reachTogether = [](const Uniformity &threads, const CallInst *point) {
    return threads.isUniform(point->getParent()) && syncKindOf(*point) != SyncKind::Yield;
  };

  Plan plan;
  plan.subgroups = target.capabilities.subgroups && any_of(points, isWarpLevel);
  plan.warpsStayWhole = all_of(points, [&](CallInst *point) { return reachTogether(warp, point); });
  auto isNative = [&](CallInst *point) { return plan.subgroups && isWarpLevel(point) && reachTogether(warp, point); };
  SmallVector<CallInst *> divergent(
      make_filter_range(points, [&](CallInst *point) { return !reachTogether(block, point) && !isNative(point); }));
  if (divergent.empty()) {
    plan.direct = std::move(points);
    return plan;
  }

  DominatorTree dominators(kernel);
  plan.start = findStart(divergent, dominators);
  for (CallInst *point : points) {
    bool inLoop = point == plan.start || dominators.dominates(plan.start, point);
    (inLoop && !isNative(point) ? plan.suspended : plan.direct).push_back(point);
  }
  return plan;
}

} // namespace chip
