#include "chip/builtins.h"
#include "emit/Emit.h"
#include "extract/KernelForm.h"
#include "legalize/Legalize.h"
#include "support/Builtins.h"

using namespace llvm;

namespace chip {

void lowerTimers(Module &module, Target &target) {
  // SPIR-V cannot sleep. A fence keeps the driver from moving a poll out of its loop, as llvmpipe does even to atomics.
  replaceCalls(module, "__chip_sleep",
               [](IRBuilder<> &builder, CallInst &) { return createFence(builder, __CHIP_SCOPE_BLOCK); });
  if (target.capabilities.maskedIntrinsics) {
    replaceCalls(module, "__chip_clock", [](IRBuilder<> &builder, CallInst &call) {
      return createCall(builder, "llvm.readcyclecounter", call.getType());
    });
  }
  if (hasExtension(target.capabilities, clockExtension))
    return;

  // Loops that wait for a number of ticks must still end.
  constexpr uint64_t ticksPerReading = 64;
  AllocaInst *counter = nullptr;
  replaceCalls(module, "__chip_clock", [&](IRBuilder<> &builder, CallInst &call) {
    if (!counter) {
      IRBuilder<> entry(&call.getFunction()->getEntryBlock().front());
      counter = entry.CreateAlloca(call.getType());
      entry.CreateStore(entry.getInt64(0), counter);
      target.remarks.emplace_back("the device has no clock, so clock() counts its own calls");
    }
    Value *ticks = builder.CreateAdd(builder.CreateLoad(call.getType(), counter), builder.getInt64(ticksPerReading));
    builder.CreateStore(ticks, counter);
    return ticks;
  });
}

} // namespace chip
