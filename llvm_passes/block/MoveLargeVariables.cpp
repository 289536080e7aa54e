#include "block/Passes.h"

#include "image/DeviceAbi.h"
#include "image/FrameAbi.h"
#include "simt/Kernel.h"
#include "support/Builtins.h"
#include "support/LaunchInfo.h"
#include "support/Rewrite.h"

using namespace llvm;

namespace chip {
namespace {

/// What the stack of a driver's thread is trusted to hold.
constexpr uint64_t maxStackBytes = 3 << 20;

uint64_t sizeOf(const AllocaInst *variable) {
  return variable->getAllocationSize(variable->getDataLayout()).value_or(TypeSize::getZero());
}

/// The largest variables, as many as leave the rest room on the stack.
std::vector<AllocaInst *> findExcess(Function &kernel) {
  std::vector<AllocaInst *> variables = instructionsOf<AllocaInst>(*kernel.getParent());
  std::erase_if(variables, [&](AllocaInst *variable) { return variable->getFunction() != &kernel; });
  stable_sort(variables, [](AllocaInst *a, AllocaInst *b) { return sizeOf(a) < sizeOf(b); });
  uint64_t bytes = 0;
  variables.erase(variables.begin(), find_if(variables, [&](AllocaInst *variable) {
                    return (bytes += sizeOf(variable)) > maxStackBytes;
                  }));
  return variables;
}

} // namespace

void moveLargeVariables(Function &kernel, Target &target) {
  std::vector<AllocaInst *> variables = findExcess(kernel);
  if (variables.empty())
    return;
  IRBuilder<> builder(&kernel.getEntryBlock().front());
  Type *address = builder.getInt64Ty();
  Value *ring = builder.CreateLoad(address, launchField(builder, target, offsetof(abi::LaunchInfo, frames)));
  Value *frame = createCall(builder, "__chip_take_frame", address, ring);
  uint64_t end = sizeof(abi::FrameHeader);
  for (AllocaInst *variable : variables) {
    uint64_t slack = variable->getAlign().value() - 1;
    Value *start = builder.CreateAnd(builder.CreateAdd(frame, builder.getInt64(end + slack)), ~slack);
    end += slack + sizeOf(variable);
    variable->replaceAllUsesWith(
        builder.CreateAddrSpaceCast(builder.CreateIntToPtr(start, builder.getPtrTy(GlobalSpace)), variable->getType()));
  }
  for (AllocaInst *variable : variables)
    variable->eraseFromParent();
  for (BasicBlock &block : kernel)
    if (isa<ReturnInst>(block.getTerminator())) {
      builder.SetInsertPoint(block.getTerminator());
      createCall(builder, "__chip_return_frame", builder.getVoidTy(), frame);
    }
  inlineLibrary(*kernel.getParent(), target, "services");
  target.shape.frameBytes = end;
}

} // namespace chip
