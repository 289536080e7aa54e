// Offsets that are zero in a way that no compiler can see. Scalar loads get one of their own, so that a broadcast stays
// a load and does not become a permute of the vector that was stored.
#include "block/Passes.h"

#include "image/DeviceAbi.h"
#include "simt/SharedMemory.h"
#include "support/LaunchInfo.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace chip {

void keepSharedInMemory(Function &kernel, const Target &target) {
  IRBuilder<> builder(&kernel.getEntryBlock().front());
  auto hiddenZero = [&](unsigned axis) {
    Value *field = launchField(builder, target, offsetof(abi::LaunchInfo, block) + axis * sizeof(uint32_t));
    return builder.CreateZExt(builder.CreateAnd(builder.CreateLoad(builder.getInt32Ty(), field), 1u << 30),
                              builder.getInt64Ty());
  };
  Value *forScalarLoads = hiddenZero(0), *forOthers = hiddenZero(1);
  for (Instruction &access : instructions(kernel)) {
    auto *call = dyn_cast<CallInst>(&access);
    Intrinsic::ID id = call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
    bool stores = isa<StoreInst>(access) || id == Intrinsic::masked_store;
    if (!stores && !isa<LoadInst>(access) && id != Intrinsic::masked_load)
      continue;
    if (Use &pointer = access.getOperandUse(stores); isShared(pointer)) {
      builder.SetInsertPoint(&access);
      pointer = builder.CreatePtrAdd(pointer, stores || access.getType()->isVectorTy() ? forOthers : forScalarLoads);
    }
  }
}

} // namespace chip
