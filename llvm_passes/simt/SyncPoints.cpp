#include "simt/SyncPoints.h"

#include "simt/BlockOrder.h"
#include "simt/Kernel.h"
#include "simt/WaitLoops.h"
#include "support/Builtins.h"
#include "support/Optimize.h"
#include "support/SpaceAnalysis.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace chip {
namespace {

void convergeBefore(Instruction *place) {
  IRBuilder<> builder(place);
  createSync(builder, convergeBuiltin, builder.getVoidTy());
}

bool isLockStep(const Instruction &instruction, const SpaceAnalysis &spaces) {
  const Value *pointer = getLoadStorePointerOperand(&instruction);
  return pointer && instruction.isVolatile() && spaces.spacesOf(pointer) & InShared;
}

/// Loads need no order among themselves, so a volatile one waits only if a store may have come since the last wait.
void markLockStep(BasicBlock &block, const SpaceAnalysis &spaces) {
  bool loaded = true, stored = true;
  for (Instruction &instruction : make_early_inc_range(block)) {
    const Value *pointer = getLoadStorePointerOperand(&instruction);
    bool lockStep = isLockStep(instruction, spaces), isStore = isa<StoreInst>(instruction);
    if (lockStep && (stored || (isStore && loaded))) {
      convergeBefore(&instruction);
      loaded = stored = false;
    }
    if (lockStep && isStore) {
      convergeBefore(instruction.getNextNode());
    } else if (syncKindOf(instruction) == SyncKind::Barrier) {
      loaded = stored = false;
    } else if (!pointer || spaces.spacesOf(pointer) & InShared) {
      loaded |= instruction.mayReadFromMemory();
      stored |= !isa<LoadInst>(instruction) && instruction.mayWriteToMemory();
    }
  }
}

bool needsConvergence(const Loop &loop) {
  return any_of(loop.blocks(), [](BasicBlock *block) {
    return any_of(*block, [](Instruction &instruction) {
      return syncKindOf(instruction) == SyncKind::ActiveMask || syncKindOf(instruction) == SyncKind::Converge;
    });
  });
}

/// Many loops that might wait never do, and are short, so at first they yield only now and then.
void markYield(IRBuilder<> &builder, Loop &loop, bool everyTrip, abi::Patience whenLong) {
  constexpr unsigned tripsPerYield = 64, patientTrips = 1024;
  PHINode *trips = PHINode::Create(builder.getInt32Ty(), 2, "trips", loop.getHeader()->begin());
  Value *next = builder.CreateAdd(trips, builder.getInt32(1));
  for (BasicBlock *from : predecessors(loop.getHeader()))
    trips->addIncoming(from == builder.GetInsertBlock() ? next : builder.getInt32(0), from);
  Value *isLong = builder.CreateICmpUGE(next, builder.getInt32(patientTrips));
  if (!everyTrip) {
    Value *due = builder.CreateOr(isLong, builder.CreateIsNull(builder.CreateAnd(next, tripsPerYield - 1)));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(due, builder.GetInsertPoint(), false));
  }
  createSync(builder, yieldBuiltin, builder.getVoidTy(),
             builder.CreateSelect(isLong, builder.getInt32(whenLong), builder.getInt32(abi::Patient)));
}

/// Returns whether a thread may wait for another block.
bool markWaits(Function &kernel, const Target &target) {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  DenseMap<const Loop *, abi::Patience> waits;
  for (Loop *loop : loops.getLoopsInPreorder())
    if (mayWaitForThread(*loop, dominators))
      waits[loop] = onlyPollsSharedMemory(*loop) ? abi::Stuck : abi::Stalled;
    else if (target.capabilities.mode == ExecutionMode::Block && mayWaitAsBlock(*loop, dominators))
      waits[loop] = abi::Patient;

  SpaceAnalysis spaces(*kernel.getParent());
  for (BasicBlock &block : kernel)
    if (waits.lookup(loops.getLoopFor(&block)) != abi::Stuck)
      markLockStep(block, spaces);

  struct BackEdge {
    Loop *loop;
    BasicBlock *block;
    bool converges;
  };
  SmallVector<BackEdge> edges;
  for (Loop *loop : loops.getLoopsInPreorder())
    if (bool converges = needsConvergence(*loop); converges || waits.contains(loop))
      edges.push_back({loop,
                       SplitBlockPredecessors(loop->getHeader(), loop->getLoopLatch(), ".back", &dominators, &loops),
                       converges});
  // Without a meeting point at the end of a trip, the lanes that got there first would count as the earliest.
  for (const BackEdge &edge : edges) {
    IRBuilder<> builder(edge.block->getTerminator());
    if (waits.contains(edge.loop))
      markYield(builder, *edge.loop, edge.converges, waits[edge.loop]);
    else
      createSync(builder, "__chip_active_mask", builder.getInt32Ty());
  }
  return any_of(make_second_range(waits), [](abi::Patience patience) { return patience != abi::Stuck; });
}

} // namespace

void markSyncPoints(Module &module, Target &target) {
  constexpr const char *marked = "chip-sync-points";
  Function &kernel = entryPoint(module);
  if (kernel.hasFnAttribute(marked))
    return;
  kernel.addFnAttr(marked);
  EliminateUnreachableBlocks(kernel);
  makeReducible(kernel);
  runPipeline(module, "function(loop-simplify)");
  if (markWaits(kernel, target))
    startBlocksInOrder(module, target);
}

std::optional<SyncKind> syncKindOf(const Instruction &instruction) {
  return StringSwitch<std::optional<SyncKind>>(calleeName(&instruction))
      .Cases("__chip_barrier", "__chip_barrier_count", SyncKind::Barrier)
      .Case("__chip_sync_warp", SyncKind::SyncWarp)
      .Case("__chip_ballot", SyncKind::Ballot)
      .Case("__chip_read_lane", SyncKind::ReadLane)
      .Case("__chip_active_mask", SyncKind::ActiveMask)
      .Case(convergeBuiltin, SyncKind::Converge)
      .Case(yieldBuiltin, SyncKind::Yield)
      .Default(std::nullopt);
}

std::vector<BasicBlock *> orderBlocks(Function &function, const LoopInfo &loops) {
  // Each loop lists its own blocks and the headers of its children.
  DenseMap<const Loop *, SmallVector<BasicBlock *>> members;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    const Loop *loop = loops.getLoopFor(block);
    members[loop].push_back(block);
    if (loops.isLoopHeader(block))
      members[loop->getParentLoop()].push_back(block);
  }
  std::vector<BasicBlock *> order;
  auto append = [&](auto &self, const Loop *loop) -> void {
    for (BasicBlock *block : members.find(loop)->second)
      if (loops.getLoopFor(block) == loop)
        order.push_back(block);
      else
        self(self, loops.getLoopFor(block));
  };
  append(append, nullptr);
  return order;
}

std::vector<CallInst *> findSyncPoints(Function &function) {
  DominatorTree dominators(function);
  std::vector<CallInst *> points;
  for (BasicBlock *block : orderBlocks(function, LoopInfo(dominators)))
    for (Instruction &instruction : *block)
      if (syncKindOf(instruction))
        points.push_back(cast<CallInst>(&instruction));
  return points;
}

} // namespace chip
