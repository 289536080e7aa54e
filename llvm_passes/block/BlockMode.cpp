#include "block/BlockMode.h"

#include "block/Passes.h"
#include "simt/Kernel.h"
#include "simt/Scheduler.h"
#include "simt/SharedMemory.h"
#include "simt/SyncPoints.h"
#include "support/DriverBuiltins.h"
#include "support/Optimize.h"

using namespace llvm;

namespace chip {
namespace {

void vectorize(Function &kernel, Target &target) {
  auto done = [&](const char *name) {
    if (target.afterPass)
      target.afterPass(name);
  };
  LaneLayout lanes(kernel, target);
  lanes.numberLanes();
  SmallVector<Function *> serialLoops = outlineSerialLoops(kernel);
  bool walksRows = unrollRows(kernel, target.variant.smallAllocations);
  Gang gang = chooseGang(kernel, lanes, walksRows, target);
  interleaveGangs(kernel, gang);
  lanes.dismissSpareLanes(gang);
  layOutVariables(kernel, gang);
  simplifyIndices(kernel, gang, target.variant.smallAllocations);
  done("simplifyIndices");
  mergeFields(kernel, gang);
  linearize(kernel, gang);
  done("linearize");
  widen(kernel, gang, target.capabilities);
  inlineAndErase(serialLoops);
  done("widen");
  scheduleGangs(kernel, gang, lanes, target);
  keepSharedInMemory(kernel, target);
  placeSharedMemory(*kernel.getParent(), target);
  target.shape.itemPerBlock = true;
  // Drivers optimise again. InstCombine is left to them, because it makes types that SPIR-V lacks.
  runPipeline(*kernel.getParent(), "function(sroa,early-cse,adce,simplifycfg)");
}

/// Returns whether the kernel could be vectorised. If not, it is still in kernel form.
bool tryToVectorize(Function &kernel, Target &target) {
  expandBarrierCounts(*kernel.getParent(), target);
  markSyncPoints(*kernel.getParent(), target);
  normalize(kernel);
  std::optional<std::string> obstacle = findObstacle(kernel, target);
  if (obstacle)
    target.remarks.push_back("not vectorised, so its threads run one at a time: " + *obstacle);
  else
    vectorize(kernel, target);
  return !obstacle;
}

} // namespace

void runInFirstItem(Function &kernel) {
  BasicBlock &entry = kernel.getEntryBlock();
  for (Instruction &instruction : make_early_inc_range(entry))
    if (isa<AllocaInst>(instruction) && &instruction != &entry.front())
      instruction.moveBefore(&entry.front());
  BasicBlock *body = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  BasicBlock *end = BasicBlock::Create(kernel.getContext(), "", &kernel);
  entry.getTerminator()->eraseFromParent();
  IRBuilder<> builder(&entry);
  builder.CreateCondBr(builder.CreateIsNull(driver::call(builder, driver::localId, builder.getInt32(0))), body, end);
  ReturnInst::Create(kernel.getContext(), end);
}

void lowerToBlockMode(Module &module, Target &target) {
  Function &kernel = entryPoint(module);
  if (!target.capabilities.vectorizer || !tryToVectorize(kernel, target))
    scheduleThreads(module, target);
  overlapBlocks(kernel, target);
  moveLargeVariables(kernel, target);
  runInFirstItem(kernel);
}

} // namespace chip
