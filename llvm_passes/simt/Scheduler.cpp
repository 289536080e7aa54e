#include "simt/Scheduler.h"

#include "simt/Continuations.h"
#include "simt/Kernel.h"
#include "simt/SharedMemory.h"
#include "simt/SyncPoints.h"
#include "support/Optimize.h"

using namespace llvm;

namespace chip {
namespace {

ResumeLoop chooseLoop(ArrayRef<CallInst *> points, IRBuilder<> &builder, const Target &target) {
  ResumeLoop loop{"__chip_schedule_barriers", to_vector(loadBlockSize(builder, target)), maxThreads(target)};
  if (points.empty()) {
    loop.name = "__chip_schedule_independent";
  } else if (any_of(points, isWarpLevel)) {
    loop.name = "__chip_schedule_warps";
    loop.findsDeadlocks = true;
  }
  return loop;
}

} // namespace

void scheduleThreads(Module &module, Target &target) {
  expandBarrierCounts(module, target);
  markSyncPoints(module, target);

  Function &kernel = entryPoint(module);
  // A pointer that has been through a frame is no longer known to be shared.
  makeSharedAccessesPlain(kernel);
  Instruction &start = kernel.getEntryBlock().front();
  IRBuilder<> builder(&start);
  std::vector<CallInst *> points = findSyncPoints(kernel);
  SmallVector<Value *> indices = splitAtSyncPoints(start, points, chooseLoop(points, builder, target), target);
  replaceThreadIndices(module, ArrayRef(indices).drop_front(), indices.front());
  placeSharedMemory(module, target);
  target.shape.itemPerBlock = true;
  runPipeline(module, "function(sroa,sccp,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg<no-keep-loops>,"
                      "loop-mssa(licm),adce)");
}

} // namespace chip
