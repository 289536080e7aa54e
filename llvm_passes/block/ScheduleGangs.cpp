#include "block/Passes.h"

#include "block/Shapes.h"
#include "simt/Continuations.h"
#include "simt/Kernel.h"
#include "simt/SyncPoints.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace chip {
namespace {

/// Enough to make a turn cheap, and few enough that what the prefetcher brought for the next gang is still there.
constexpr unsigned tripsPerTurn = 8;

/// The loop steps an index of the thread past the indices of other gangs.
bool stridesOverGangs(const Loop &loop, const Shapes &shapes) {
  return loop.isInnermost() && any_of(loop.getHeader()->phis(), [&](const PHINode &phi) {
           const Shape &shape = shapes.of(&phi);
           auto *next = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop.getLoopLatch()));
           if (!shape.isSloped() || !next || next->getOpcode() != Instruction::Add)
             return false;
           auto *step = dyn_cast<ConstantInt>(next->getOperand(1));
           return !step || step->getSExtValue() > shape.distance(0, 1) * shapes.gang.width;
         });
}

} // namespace

void interleaveGangs(Function &kernel, Gang gang) {
  if (gang.count == 1)
    return;
  BlockTree tree(kernel);
  Shapes shapes(kernel, gang, &tree);
  SmallVector<BasicBlock *> headers;
  SmallVector<BasicBlock *> latches;
  for (Loop *loop : tree.loops().getLoopsInPreorder())
    if (stridesOverGangs(*loop, shapes)) {
      headers.push_back(loop->getHeader());
      latches.push_back(loop->getLoopLatch());
    }
  for (auto [header, latch] : zip(headers, latches)) {
    IRBuilder<> builder(header, header->begin());
    PHINode *trips = builder.CreatePHI(builder.getInt32Ty(), 2, "trips");
    builder.SetInsertPoint(header, header->getFirstNonPHIIt());
    Value *next = builder.CreateAdd(trips, builder.getInt32(1));
    for (BasicBlock *from : predecessors(header))
      trips->addIncoming(from == latch ? next : builder.getInt32(0), from);
    Value *due = builder.CreateIsNull(builder.CreateAnd(next, tripsPerTurn - 1));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(due, builder.GetInsertPoint(), false));
    createSync(builder, yieldBuiltin, builder.getVoidTy(), builder.getInt32(0));
  }
}

void scheduleGangs(Function &kernel, Gang gang, const LaneLayout &lanes, Target &target) {
  std::vector<CallInst *> points = findSyncPoints(kernel);
  // The entry block holds scratch memory, which all gangs share.
  Instruction &start = *kernel.getEntryBlock().getTerminator();
  IRBuilder<> builder(&start);
  Value *index = builder.getInt32(0);
  if (gang.count == 1) {
    for (CallInst *point : points)
      point->eraseFromParent();
    for (Instruction &instruction : make_early_inc_range(*start.getSuccessor(0)))
      if (isa<AllocaInst>(instruction))
        instruction.moveBefore(&start);
  } else {
    Value *count = builder.CreateLShr(builder.CreateAdd(lanes.countLanes(builder), builder.getInt32(gang.width - 1)),
                                      Log2_32(gang.width));
    ResumeLoop loop{points.empty() ? "__chip_run_gangs" : "__chip_run_gangs_in_turns", {count}, gang.count};
    index = splitAtSyncPoints(start, points, loop, target).front();
  }
  replaceThreadIndices(*kernel.getParent(), index, index);
}

} // namespace chip
