#include "simt/Scheduler.h"

#include "simt/Continuations.h"
#include "simt/Kernel.h"
#include "simt/SharedMemory.h"
#include "simt/SyncPoints.h"
#include "support/Optimize.h"

using namespace llvm;

namespace chip {
namespace {

StringRef chooseLoop(ArrayRef<CallInst *> points) {
  if (points.empty())
    return "__chip_schedule_independent";
  bool barriersOnly = all_of(points, [](CallInst *point) { return syncKindOf(*point) == SyncKind::Barrier; });
  return barriersOnly ? "__chip_schedule_barriers" : "__chip_schedule_warps";
}

} // namespace

void scheduleThreads(Module &module, Target &target) {
  expandBarrierCounts(module, target);
  markSyncPoints(module, target);

  Function &kernel = entryPoint(module);
  Instruction &start = kernel.getEntryBlock().front();
  IRBuilder<> builder(&start);
  std::vector<CallInst *> points = findSyncPoints(kernel);
  ResumeLoop loop{chooseLoop(points), to_vector(loadBlockSize(builder, target)), maxThreads(target)};
  SmallVector<Value *> indices = splitAtSyncPoints(start, points, loop, target);
  replaceThreadIndices(module, ArrayRef(indices).drop_front(), indices.front());
  placeSharedMemory(module, target);
  target.shape.itemPerBlock = true;
  runPipeline(module,
              "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),adce)");
}

} // namespace chip
