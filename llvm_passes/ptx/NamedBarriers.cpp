// Barriers for a part of a block count arrivals in shared memory, which a kernel must clear first.
#include "ptx/Instructions.h"
#include "support/Builtins.h"
#include "support/Target.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace chip::ptx {
namespace {

constexpr const char *countersName = "__chip_named_barriers", *arriveName = "__chip_ptx_named_barrier";
constexpr unsigned barrierCount = 16;

Constant *counters(Module &module) {
  Type *type = ArrayType::get(Type::getInt32Ty(module.getContext()), barrierCount);
  Constant *variable = module.getOrInsertGlobal(countersName, type, [&] {
    return new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, UndefValue::get(type), countersName,
                              nullptr, GlobalValue::NotThreadLocal, SharedSpace);
  });
  return ConstantExpr::getAddrSpaceCast(variable, PointerType::get(module.getContext(), FlatSpace));
}

} // namespace

void arriveAtNamedBarrier(Operation &op, bool waits) {
  Value *index = op.CreateAnd(op.read(0, u32), barrierCount - 1);
  Value *counter = op.CreateGEP(op.getInt32Ty(), counters(*op.GetInsertBlock()->getModule()), index);
  op.callTogether(arriveName, op.getVoidTy(), {counter, op.read(1, u32), op.getInt32(waits)});
}

void clearNamedBarriers(Module &module) {
  SetVector<Function *> callers;
  if (Function *arrive = module.getFunction(arriveName))
    callers.insert(arrive);
  bool throughPointer = false;
  for (size_t next = 0; next < callers.size(); ++next) {
    for (CallInst *call : callsOf(module, callers[next]->getName()))
      callers.insert(call->getFunction());
    throughPointer |= callers[next]->getCallingConv() != CallingConv::SPIR_KERNEL && callers[next]->hasAddressTaken();
  }
  for (Function &kernel : module) {
    if (kernel.empty() || kernel.getCallingConv() != CallingConv::SPIR_KERNEL ||
        !(throughPointer || callers.contains(&kernel)))
      continue;
    IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.CreateMemSet(counters(module), builder.getInt8(0), 4 * barrierCount, Align(4));
    createCall(builder, "__chip_barrier", builder.getVoidTy())->getCalledFunction()->setConvergent();
  }
}

} // namespace chip::ptx
