#include "image/LaunchQueue.h"
#include "lower/Passes.h"
#include "support/Builtins.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace chip {
namespace {

/// The front end puts each launch in a function of its own.
CallInst *configurationOf(CallInst &launch) {
  for (Instruction &instruction : instructions(*launch.getFunction()))
    if (calleeName(&instruction).starts_with("__hipPushCallConfiguration"))
      return cast<CallInst>(&instruction);
  return nullptr;
}

void queue(CallInst &launch, CallInst &configuration, uint32_t kernel) {
  std::vector<Parameter> parameters = layOutParameters(*launch.getCalledFunction());
  IRBuilder<> builder(&launch);
  SmallVector<Value *> arguments{builder.getInt32(kernel), builder.getInt32(endOf(parameters))};
  append_range(arguments, configuration.args());
  Value *block = createCall(builder, "__chip_queue_launch", builder.getPtrTy(), arguments);
  for (auto [index, parameter] : enumerate(parameters)) {
    Value *argument = launch.getArgOperand(index);
    Value *place = builder.CreatePtrAdd(block, builder.getInt64(parameter.offset));
    Align alignment = commonAlignment(Align(alignof(abi::QueuedWork)), parameter.offset);
    if (launch.isByValArgument(index))
      builder.CreateMemCpy(place, alignment, argument, launch.getParamAlign(index), parameter.size);
    else if (argument->getType()->isIntegerTy(1))
      builder.CreateStore(builder.CreateZExt(argument, builder.getInt8Ty()), place);
    else
      builder.CreateAlignedStore(argument, place, alignment);
  }
  launch.eraseFromParent();
  configuration.replaceAllUsesWith(Constant::getNullValue(configuration.getType()));
  configuration.eraseFromParent();
}

} // namespace

void queueLaunches(Module &module, Lowering &lowering) {
  for (auto [index, kernel] : enumerate(lowering.manifest.kernels))
    for (CallInst *launch : callsOf(module, kernel.name))
      if (CallInst *configuration = configurationOf(*launch))
        queue(*launch, *configuration, index);
  if (!module.getFunction("__chip_queue_launch") && !module.getFunction("__chip_queue_transfer"))
    return;
  auto *pointer = PointerType::getUnqual(module.getContext());
  auto *variable = cast<GlobalVariable>(module.getOrInsertGlobal(abi::launchQueueVariable, pointer));
  variable->setInitializer(ConstantPointerNull::get(pointer));
  variable->setExternallyInitialized(true);
}

} // namespace chip
