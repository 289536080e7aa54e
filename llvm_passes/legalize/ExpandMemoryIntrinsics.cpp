#include "legalize/Legalize.h"
#include "support/Rewrite.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace chip {
namespace {

constexpr uint64_t mostUnrolledUnits = 16;

/// The widest access that both the alignments and the length allow.
Align unitOf(MemIntrinsic &call) {
  unsigned zeros = computeKnownBits(call.getLength(), call.getDataLayout()).countMinTrailingZeros();
  Align unit = std::min(Align(uint64_t{1} << std::min(zeros, 3u)), call.getDestAlign().valueOrOne());
  auto *transfer = dyn_cast<MemTransferInst>(&call);
  return transfer ? std::min(unit, transfer->getSourceAlign().valueOrOne()) : unit;
}

void expand(MemIntrinsic &call) {
  IRBuilder<> builder(&call);
  Align unit = unitOf(call);
  Type *type = builder.getIntNTy(8 * unit.value());
  Value *count = builder.CreateLShr(builder.CreateZExt(call.getLength(), builder.getInt64Ty()), Log2(unit));
  Value *source = call.getArgOperand(1), *fill = nullptr, *backwards = nullptr;
  if (isa<MemSetInst>(call))
    fill = builder.CreateMul(builder.CreateZExt(source, type),
                             builder.getInt(APInt::getSplat(8 * unit.value(), APInt(8, 1))));
  else if (isa<MemMoveInst>(call) && source->getType() == call.getRawDest()->getType())
    backwards = builder.CreateICmpULT(source, call.getRawDest());
  else if (isa<MemMoveInst>(call))
    backwards = builder.CreateICmpULT(builder.CreateAddrSpaceCast(source, builder.getPtrTy()),
                                      builder.CreateAddrSpaceCast(call.getRawDest(), builder.getPtrTy()));

  auto move = [&](Value *index) {
    if (backwards)
      index = builder.CreateSelect(backwards, builder.CreateAdd(count, builder.CreateNot(index)), index);
    Value *value =
        fill ? fill
             : builder.CreateAlignedLoad(type, builder.CreateInBoundsGEP(type, source, index), unit, call.isVolatile());
    builder.CreateAlignedStore(value, builder.CreateInBoundsGEP(type, call.getRawDest(), index), unit,
                               call.isVolatile());
  };
  if (auto *known = dyn_cast<ConstantInt>(count); known && known->getZExtValue() <= mostUnrolledUnits) {
    for (uint64_t index = 0; index < known->getZExtValue(); index++)
      move(builder.getInt64(index));
  } else {
    Instruction *place = known ? &call : SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), &call, false);
    auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, place);
    builder.SetInsertPoint(body);
    move(index);
  }
  call.eraseFromParent();
}

} // namespace

void expandMemoryIntrinsics(Module &module, Target &) {
  for (MemIntrinsic *call : instructionsOf<MemIntrinsic>(module))
    expand(*call);
}

} // namespace chip
