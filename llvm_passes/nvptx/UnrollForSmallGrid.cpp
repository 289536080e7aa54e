#include "nvptx/Passes.h"
#include "nvptx/TripCounts.h"
#include "support/GpuMachine.h"
#include "support/LaunchInfo.h"
#include "support/Optimize.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace chip {
namespace {

/// A multiprocessor needs about this many loads in flight, counting each thread's.
constexpr uint64_t loadsInFlight = 16384;
constexpr uint64_t mostThreads = 1024, mostCopies = 32, mostInstructions = 640;
/// A longer bound than this comes from the counter's type, and says nothing of the loop.
constexpr unsigned longestLoop = 1 << 24;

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

} // namespace

std::optional<uint64_t> threadsPerUnit(const Target &target) {
  const Variant &variant = target.variant;
  if (!variant.grid || !variant.block)
    return std::nullopt;
  uint64_t groups = target.shape.groups.value_or(*variant.grid).count();
  return divideCeil(groups, target.capabilities.computeUnits) * variant.block->count();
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
