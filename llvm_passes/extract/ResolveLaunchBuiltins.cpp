#include "extract/KernelForm.h"
#include "image/DeviceAbi.h"
#include "support/Builtins.h"
#include "support/LaunchInfo.h"

#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace chip {
namespace {

void boundIndices(Module &module, StringRef name, Dim3 extents) {
  for (CallInst *call : callsOf(module, name)) {
    uint32_t extent = extents[constantArgument(*call, 0)];
    if (extent > 1) {
      setRange(*call, 0, extent - 1);
      continue;
    }
    call->replaceAllUsesWith(ConstantInt::get(call->getType(), 0));
    call->eraseFromParent();
  }
}

void markPure(Module &module, StringRef name) {
  if (Function *function = module.getFunction(name)) {
    function->setNotConvergent();
    function->setDoesNotAccessMemory();
    function->setDoesNotThrow();
    function->setWillReturn();
    function->setSpeculatable();
  }
  for (CallInst *call : callsOf(module, name))
    call->setNotConvergent();
}

void returnAtExits(Module &module) {
  for (SmallVector<CallInst *> exits; !(exits = callsOf(module, "__chip_exit")).empty();) {
    BasicBlock *block = exits.back()->getParent();
    changeToUnreachable(exits.back());
    block->getTerminator()->eraseFromParent();
    ReturnInst::Create(module.getContext(), block);
  }
}

} // namespace

void resolveLaunchBuiltins(Module &module, Target &target) {
  replaceCalls(module, "__chip_launch_info",
               [&](IRBuilder<> &builder, CallInst &) { return launchField(builder, target, 0); });
  replaceCalls(module, "__chip_segment", [&](IRBuilder<> &builder, CallInst &call) {
    return builder.CreateLoad(call.getType(), launchField(builder, target, offsetof(abi::LaunchInfo, segment)));
  });
  replaceCalls(module, "__chip_dynamic_shared_bytes", [&](IRBuilder<> &builder, CallInst &call) {
    return builder.CreateLoad(call.getType(),
                              launchField(builder, target, offsetof(abi::LaunchInfo, dynamicSharedBytes)));
  });
  replaceCalls(module, "__chip_block_dim", [&](IRBuilder<> &builder, CallInst &call) {
    return loadBlockDim(builder, target, constantArgument(call, 0));
  });
  replaceCalls(module, "__chip_grid_dim", [&](IRBuilder<> &builder, CallInst &call) {
    return loadGridDim(builder, target, constantArgument(call, 0));
  });
  boundIndices(module, "__chip_thread_idx", largestBlock(target));
  boundIndices(module, "__chip_block_idx", largestGrid(target));
  for (CallInst *call : callsOf(module, "__chip_lane_id"))
    setRange(*call, 0, abi::warpSize - 1);
  for (const char *name : {"__chip_thread_idx", "__chip_block_idx", "__chip_lane_id", "__chip_space_of"})
    markPure(module, name);
  returnAtExits(module);
}

} // namespace chip
