// Thread mode has the same problem with work-items, so here a gang plays the part of its subgroup. That is slow and
// loses the shapes of values, so it is done in the smallest regions that will do.
#include "block/LockStep.h"

#include "block/Passes.h"
#include "simt/Continuations.h"
#include "simt/Kernel.h"
#include "simt/SyncPoints.h"
#include "support/Builtins.h"
#include "support/DriverBuiltins.h"
#include "support/Optimize.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

using namespace llvm;

namespace chip {
namespace {

/// Lanes enter together, by the branch that ends `before`. Those that come to `after` stand there until all have.
struct Region {
  BasicBlock *before, *after;
  /// The blocks with the waits that it is for.
  SmallVector<BasicBlock *> waits;
  SetVector<BasicBlock *> blocks = {};

  bool covers(BasicBlock *block) const { return block == before || blocks.contains(block); }
};

class RegionFinder {
public:
  RegionFinder(Function &kernel, Gang gang)
      : kernel(kernel), gang(gang), tree(kernel), dominators(kernel), postDominators(kernel) {}

  std::vector<Region> find() {
    while (coverInexactWaits())
      for (const Region &region : regions)
        markReadsApart(region);
    return regions;
  }

private:
  /// Returns whether there were any left.
  bool coverInexactWaits() {
    Shapes shapes(kernel, gang, &tree);
    bool found = false;
    for (const Separation &separation : shapes.separations()) {
      auto covers = [&](const Region &region) {
        return region.covers(separation.branch) && region.blocks.contains(separation.block);
      };
      if (none_of(regions, covers) && !isExact(separation, shapes)) {
        Region region{separation.branch, next(separation.branch), {}};
        include(region, {previous(separation.block), next(separation.block), {separation.block}});
        add(region, shapes);
        found = true;
      }
    }
    return found;
  }

  BasicBlock *previous(BasicBlock *block) const { return dominators[block]->getIDom()->getBlock(); }
  BasicBlock *next(BasicBlock *block) const { return postDominators[block]->getIDom()->getBlock(); }

  void include(Region &region, const Region &other) const {
    region.before = dominators.findNearestCommonDominator(region.before, other.before);
    region.after = postDominators.findNearestCommonDominator(region.after, other.after);
    region.waits.append(other.waits);
  }

  void add(Region region, const Shapes &shapes) {
    for (;;) {
      close(region, shapes);
      auto other = find_if(regions, [&](const Region &known) {
        return any_of(known.blocks, [&](BasicBlock *block) { return region.covers(block); }) ||
               region.covers(known.before) || known.covers(region.before);
      });
      if (other == regions.end())
        return regions.push_back(std::move(region));
      include(region, *other);
      regions.erase(other);
    }
  }

  /// Widens `region` until it has one way in, and none of its waits needs the lanes that have left it.
  void close(Region &region, const Shapes &shapes) const {
    auto isEnteredElsewhere = [&](BasicBlock *block) {
      return block == region.before ||
             !all_of(predecessors(block), [&](BasicBlock *from) { return region.covers(from); });
    };
    auto needsLeavers = [&](BasicBlock *block) {
      return !all_of(*block, [&](Instruction &wait) { return isExact(wait, region.after, Shape(), shapes); });
    };
    for (;;) {
      region.after = postDominators.findNearestCommonDominator(region.after, next(region.before));
      collectBlocks(region);
      if (endsEarly(region) || any_of(region.blocks, needsLeavers))
        region.after = next(region.after);
      else if (any_of(region.blocks, isEnteredElsewhere))
        region.before = previous(region.before);
      else
        return;
    }
  }

  /// It ends before one of its waits, or inside a loop that it does not begin in.
  bool endsEarly(const Region &region) const {
    const Loop *loop = tree.loops().getLoopFor(region.after);
    return (loop && !loop->contains(region.before)) ||
           !all_of(region.waits, [&](BasicBlock *block) { return region.blocks.contains(block); });
  }

  static void collectBlocks(Region &region) {
    region.blocks.clear();
    auto follow = [&](BasicBlock *block) {
      for (BasicBlock *successor : successors(block))
        if (successor != region.after)
          region.blocks.insert(successor);
    };
    follow(region.before);
    for (size_t index = 0; index < region.blocks.size(); index++)
      follow(region.blocks[index]);
  }

  /// What follows from these may part lanes after the region too, and so make further waits inexact.
  static void markReadsApart(const Region &region) {
    for (BasicBlock *block : region.blocks)
      for (Instruction &instruction : *block)
        if (isa<LoadInst>(instruction) || calleeName(&instruction) == "__chip_clock" ||
            syncKindOf(instruction) == SyncKind::ActiveMask)
          instruction.setMetadata(gang::apart, MDNode::get(block->getContext(), {}));
  }

  Function &kernel;
  Gang gang;
  BlockTree tree;
  DominatorTree dominators;
  PostDominatorTree postDominators;
  std::vector<Region> regions;
};

/// A region can then begin after the parameters are loaded, and end right before any wait or the return.
void splitAtPossibleEnds(Function &kernel) {
  SmallVector<Instruction *> places{kernel.getEntryBlock().getTerminator()};
  for (Instruction &instruction : instructions(kernel))
    if (isa<ReturnInst>(instruction) || syncKindOf(instruction))
      places.push_back(&instruction);
  for (Instruction *place : places)
    place->getParent()->splitBasicBlock(place);
}

Function *outline(const Region &region) {
  SmallVector<BasicBlock *> blocks{region.before->splitBasicBlock(region.before->getTerminator())};
  append_range(blocks, region.blocks);
  Function *function = CodeExtractor(blocks).extractCodeRegion(CodeExtractorAnalysisCache(*region.before->getParent()));
  if (!function)
    throw std::logic_error("a region of waits cannot be outlined");
  return function;
}

void suspendAtWaits(Function &function, Target &target) {
  std::vector<CallInst *> points = findSyncPoints(function);
  Instruction &start = function.getEntryBlock().front();
  IRBuilder<> entry(&start);
  ResumeLoop loop{any_of(points, isWarpLevel) ? "__chip_run_lanes" : "__chip_run_lanes_to_barriers",
                  {gang::createPlace(entry)}};
  splitAtSyncPoints(start, points, loop, target);
}

void useGangAsSubgroup(Module &module) {
  Value *allLanes = ConstantInt::getAllOnesValue(Type::getInt32Ty(module.getContext()));
  replaceCalls(module, driver::subgroupBarrier, [&](IRBuilder<> &builder, CallInst &) {
    return createSync(builder, "__chip_sync_warp", builder.getVoidTy(), allLanes);
  });
  replaceCalls(module, driver::subgroupShuffle, [&](IRBuilder<> &builder, CallInst &call) {
    return createSync(builder, "__chip_read_lane", call.getType(), {allLanes, call.getOperand(0), call.getOperand(1)});
  });
  replaceCalls(module, driver::subgroupBallot, [&](IRBuilder<> &builder, CallInst &call) {
    return createSync(builder, "__chip_ballot", call.getType(), {allLanes, call.getOperand(0)});
  });
}

} // namespace

void gatherWaits(Function &kernel, Gang gang, Target &target) {
  splitAtPossibleEnds(kernel);
  SmallVector<Function *> functions;
  for (const Region &region : RegionFinder(kernel, gang).find())
    functions.push_back(outline(region));
  for (Function *function : functions)
    suspendAtWaits(*function, target);
  inlineAndErase(functions);
  // Lanes that resume at one place read together.
  for (Instruction &instruction : instructions(kernel))
    instruction.setMetadata(gang::apart, nullptr);
  useGangAsSubgroup(*kernel.getParent());
  runPipeline(*kernel.getParent(), "function(sroa,early-cse,simplifycfg)");
  normalize(kernel);
}

} // namespace chip
