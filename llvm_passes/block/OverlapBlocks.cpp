// A GPU holds many blocks at once, and programs count on it: they wait for blocks that a CPU has no core for.
#include "block/Passes.h"

#include "extract/KernelForm.h"
#include "image/DeviceAbi.h"
#include "simt/BlockOrder.h"
#include "simt/Continuations.h"
#include "simt/Kernel.h"
#include "simt/SyncPoints.h"
#include "support/Builtins.h"
#include "support/DriverBuiltins.h"
#include "support/Optimize.h"
#include "support/Rewrite.h"

using namespace llvm;

namespace chip {
namespace {

/// As many as hold the threads that a multiprocessor is said to have, and more while they fit on the stack.
unsigned blocksPerCore(Module &module, const Target &target) {
  constexpr uint64_t mostBlocks = 128, spareStackBytes = 2 << 20;
  uint64_t bytes = 1;
  for (AllocaInst *variable : instructionsOf<AllocaInst>(module))
    bytes += variable->getAllocationSize(module.getDataLayout()).value_or(TypeSize::getZero());
  uint64_t promised = abi::maxThreadsPerBlock / std::max(maxThreads(target), abi::warpSize);
  return std::clamp(spareStackBytes / bytes, std::max<uint64_t>(promised, 2), mostBlocks);
}

} // namespace

void overlapBlocks(Function &kernel, Target &target) {
  Module &module = *kernel.getParent();
  if (!kernel.hasFnAttribute(waitsForBlocksAttribute)) {
    replaceCalls(module, yieldBuiltin, [](IRBuilder<> &, CallInst &) { return nullptr; });
    return;
  }
  unsigned capacity = blocksPerCore(module, target);
  Instruction &start = kernel.getEntryBlock().front();
  IRBuilder<> builder(&start);
  ResumeLoop loop{
      "__chip_run_blocks_in_turns",
      {builder.CreateAlloca(ArrayType::get(builder.getInt32Ty(), 4 * capacity)), builder.getInt32(capacity)},
      capacity};
  for (unsigned axis = 0; axis < 3; axis++)
    loop.arguments.push_back(driver::call(builder, driver::groupId, builder.getInt32(axis)));
  SmallVector<Value *> indices = splitAtSyncPoints(start, callsOf(module, yieldBuiltin), loop, target);
  replaceCalls(module, "__chip_block_idx",
               [&](IRBuilder<> &, CallInst &call) { return indices[1 + constantArgument(call, 0)]; });
  resolveLaunchBuiltins(module, target);
  runPipeline(module, "function(sroa,early-cse,adce,simplifycfg)");
}

} // namespace chip
