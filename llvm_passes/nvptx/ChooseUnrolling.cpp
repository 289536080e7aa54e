// The loops that gain more from unrolling than LLVM can see.
#include "nvptx/Passes.h"
#include "nvptx/TripCounts.h"
#include "support/GpuMachine.h"
#include "support/LaunchInfo.h"
#include "support/Optimize.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace chip {
namespace {

/// A multiprocessor needs about this many loads in flight, counting each thread's.
constexpr uint64_t loadsInFlight = 16384;
constexpr uint64_t mostThreads = 1024, mostCopies = 32, mostInstructions = 640;
/// A longer bound than this comes from the counter's type, and says nothing of the loop.
constexpr unsigned longestLoop = 1 << 24;
/// The bytes that may become registers, and the instructions that this may cost.
constexpr uint64_t largestArray = 384, mostForArrays = 4096;

uint64_t copiesFor(Loop &loop, uint64_t threads, unsigned trips) {
  uint64_t size = 0, loads = 0;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      if (auto *call = dyn_cast<CallInst>(&instruction); call && call->isConvergent())
        return 1;
      auto *load = dyn_cast<LoadInst>(&instruction);
      loads += load && load->getPointerAddressSpace() == GlobalSpace;
      size++;
    }
  if (!loads || trips > longestLoop)
    return 1;
  return bit_floor(
      std::min({loadsInFlight / (threads * loads), mostInstructions / size, mostCopies, trips / uint64_t{4}}));
}

/// Whether unrolling would make the index into some local array a constant.
bool walksLocalArray(Loop &loop, ScalarEvolution &evolution) {
  auto isCounter = [&](const SCEV *part) {
    return isa<SCEVAddRecExpr>(part) && cast<SCEVAddRecExpr>(part)->getLoop() == &loop;
  };
  auto isUnknown = [](const SCEV *part) {
    return isa<SCEVUnknown>(part) && !isa<AllocaInst>(cast<SCEVUnknown>(part)->getValue());
  };
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      Value *address = getLoadStorePointerOperand(&instruction);
      auto *array = address ? dyn_cast<AllocaInst>(getUnderlyingObject(address)) : nullptr;
      if (array && array->getDataLayout().getTypeAllocSize(array->getAllocatedType()) <= largestArray &&
          SCEVExprContains(evolution.getSCEV(address), isCounter) &&
          !SCEVExprContains(evolution.getSCEV(address), isUnknown))
        return true;
    }
  return false;
}

/// Returns the instructions that the loop will have.
uint64_t unrollOverArrays(Loop &loop, ScalarEvolution &evolution) {
  uint64_t size = 0, trips = evolution.getSmallConstantTripCount(&loop);
  for (BasicBlock *block : loop.blocks())
    if (none_of(loop, [&](Loop *inner) { return inner->contains(block); }))
      size += block->size();
  for (Loop *inner : loop)
    size += unrollOverArrays(*inner, evolution);
  if (!trips || trips * size > mostForArrays || hasUnrollTransformation(&loop) != TM_Unspecified ||
      !walksLocalArray(loop, evolution))
    return size;
  addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", trips);
  return trips * size;
}

} // namespace

void unrollOverLocalArrays(Module &module, Target &) {
  Function &kernel = entryPoint(module);
  if (none_of(kernel.getEntryBlock(), IsaPred<AllocaInst>))
    return;
  runPipeline(module, "function(loop-simplify)");
  TripCounts counts(kernel);
  for (Loop *loop : counts.loops)
    unrollOverArrays(*loop, counts.evolution);
}

void unrollForSmallGrid(Module &module, Target &target) {
  std::optional<uint64_t> threads = threadsPerUnit(target);
  Function &kernel = entryPoint(module);
  if (!threads || *threads > mostThreads || LoopInfo(DominatorTree(kernel)).empty())
    return;
  runPipeline(module, "thinlto-pre-link<O3>,function(loop-simplify)", &gpuMachine(target.capabilities));
  TripCounts counts(kernel);
  for (Loop *loop : counts.loops.getLoopsInPreorder())
    if (loop->isInnermost() && loop->getExitingBlock() && hasUnrollTransformation(loop) == TM_Unspecified)
      if (uint64_t copies = copiesFor(*loop, *threads, counts.evolution.getSmallConstantMaxTripCount(loop));
          copies >= 4)
        addStringMetadataToLoop(loop, "llvm.loop.unroll.count", copies);
}

} // namespace chip
