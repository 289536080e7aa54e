// LLVM's code generator copies eight bytes at a time, even a float4.
#include "nvptx/Ptx.h"
#include "support/Rewrite.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace chip {

constexpr uint64_t mostPieces = 16, widestAccess = 16;

void widenCopies(Module &module, Target &target) {
  if (target.capabilities.mode != ExecutionMode::Ptx)
    return;
  rewrite<MemIntrinsic>(module, [](IRBuilder<> &builder, MemIntrinsic &call) -> Value * {
    auto *length = dyn_cast<ConstantInt>(call.getLength());
    auto *copy = dyn_cast<MemTransferInst>(&call);
    // The optimiser takes local variables apart better while their copies are whole.
    auto isLocal = [](Value *operand) { return isa<AllocaInst>(getUnderlyingObject(operand)); };
    if (!length || call.isVolatile() || any_of(call.args(), isLocal) ||
        (!copy && !isa<ConstantInt>(call.getArgOperand(1))))
      return nullptr;
    Align to = call.getDestAlign().valueOrOne(), from = copy ? copy->getSourceAlign().valueOrOne() : to;
    uint64_t bytes = length->getZExtValue();
    uint64_t size = std::min(commonAlignment(std::min(to, from), bytes).value(), widestAccess);
    if (bytes > mostPieces * size)
      return nullptr;
    Type *piece = builder.getIntNTy(8 * std::min<uint64_t>(size, 4));
    if (size > 4)
      piece = FixedVectorType::get(piece, size / 4);
    auto at = [&](Value *base, uint64_t offset) {
      return builder.CreateInBoundsPtrAdd(base, builder.getInt64(offset));
    };
    SmallVector<Value *> values;
    for (uint64_t offset = 0; offset < bytes; offset += size)
      if (copy)
        values.push_back(
            builder.CreateAlignedLoad(piece, at(copy->getRawSource(), offset), commonAlignment(from, offset)));
      else
        values.push_back(
            ConstantInt::get(piece, APInt::getSplat(piece->getScalarSizeInBits(),
                                                    cast<ConstantInt>(call.getArgOperand(1))->getValue())));
    for (auto [index, value] : enumerate(values))
      builder.CreateAlignedStore(value, at(call.getRawDest(), index * size), commonAlignment(to, index * size));
    return &call;
  });
}

} // namespace chip
