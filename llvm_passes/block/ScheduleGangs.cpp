#include "block/Passes.h"

#include "block/Shapes.h"
#include "simt/Continuations.h"
#include "simt/Kernel.h"
#include "simt/SharedMemory.h"
#include "simt/SyncPoints.h"
#include "support/Builtins.h"
#include "support/DriverBuiltins.h"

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

/// Neighbouring blocks in one work-item cost the driver less, and let a gang follow its rows of a 2D array for longer.
unsigned blocksPerItem(Module &module, ArrayRef<CallInst *> points, Gang gang, const Target &target) {
  constexpr unsigned most = 16, itemsPerCore = 32;
  bool waits = target.variant.cooperative || !callsOf(module, "__chip_fence").empty() ||
               any_of(points, [](CallInst *point) { return syncKindOf(*point) == SyncKind::Yield; });
  const std::optional<Dim3> &grid = target.variant.grid;
  if (!grid || waits || (gang.count > 1 && (!points.empty() || sharedBytes(module))))
    return 1;
  unsigned blocks = std::clamp<uint64_t>(grid->count() / itemsPerCore / target.capabilities.computeUnits, 1, most);
  while (grid->x % blocks)
    blocks--;
  return blocks;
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
  Module &module = *kernel.getParent();
  std::vector<CallInst *> points = findSyncPoints(kernel);
  unsigned blocks = blocksPerItem(module, points, gang, target);
  // A lone gang has none to wait for but other blocks, which is for overlapBlocks.
  if (gang.count == 1)
    for (CallInst *point : std::exchange(points, {}))
      if (syncKindOf(*point) != SyncKind::Yield)
        point->eraseFromParent();

  // The entry block holds scratch memory, which all gangs share.
  Instruction &start = *kernel.getEntryBlock().getTerminator();
  IRBuilder<> builder(&start);
  Value *gangs = builder.CreateLShr(builder.CreateAdd(lanes.countLanes(builder), builder.getInt32(gang.width - 1)),
                                    Log2_32(gang.width));
  ResumeLoop loop{"__chip_run_gangs_in_turns", {gangs}, gang.count};
  // Memory is walked in order: a 1D block's gangs follow each other, and a 2D block's rows go on in the next block.
  bool byBlocks = blocks > 1 && target.variant.block && target.variant.block->x == target.variant.block->count();
  if (points.empty()) {
    loop.name = "__chip_run_gangs";
    loop.arguments.insert(byBlocks ? loop.arguments.begin() : loop.arguments.end(), builder.getInt32(blocks));
  }
  SmallVector<Value *> indices = splitAtSyncPoints(start, points, loop, target);
  if (byBlocks)
    std::swap(indices[0], indices[1]);
  replaceThreadIndices(module, indices.front(), indices.front());
  if (blocks == 1)
    return;
  target.shape.blocksPerGroup = blocks;
  replaceCalls(module, "__chip_block_idx", [&](IRBuilder<> &at, CallInst &call) -> Value * {
    Value *group = driver::call(at, driver::groupId, call.getArgOperand(0));
    return constantArgument(call, 0) ? group : at.CreateAdd(at.CreateMul(group, at.getInt32(blocks)), indices[1]);
  });
}

} // namespace chip
