// memcpy, memset and short memmove become loads and stores, which lanes can do together.
#include "block/Passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace chip {
namespace {

constexpr uint64_t mostUnrolledWords = 16;

/// Processors do not mind unaligned words. Local variables are interleaved between lanes in units of their widest
/// access, so words for them stay narrow and aligned.
uint64_t wordBytes(const MemIntrinsic &call) {
  unsigned zeros = computeKnownBits(call.getLength(), call.getDataLayout()).countMinTrailingZeros();
  uint64_t bytes = uint64_t{1} << std::min(zeros, 3u);
  for (unsigned index = 0; index < (isa<MemSetInst>(call) ? 1 : 2); index++)
    if (isa<AllocaInst>(getUnderlyingObject(call.getArgOperand(index))))
      bytes = std::min({bytes, call.getParamAlign(index).valueOrOne().value(), uint64_t{4}});
  return bytes;
}

void expand(MemIntrinsic &call) {
  IRBuilder<> builder(&call);
  Align bytes(wordBytes(call));
  IntegerType *word = builder.getIntNTy(8 * bytes.value());
  auto alignmentOf = [&](unsigned argument) { return std::min(bytes, call.getParamAlign(argument).valueOrOne()); };
  auto read = [&](Value *index) -> Value * {
    if (auto *fill = dyn_cast<MemSetInst>(&call))
      return builder.CreateMul(builder.CreateZExt(fill->getValue(), word),
                               builder.getInt(APInt::getSplat(word->getBitWidth(), APInt(8, 1))));
    return builder.CreateAlignedLoad(word, builder.CreateGEP(word, call.getArgOperand(1), index), alignmentOf(1));
  };
  auto write = [&](Value *index, Value *value) {
    builder.CreateAlignedStore(value, builder.CreateGEP(word, call.getRawDest(), index), alignmentOf(0));
  };
  Value *count = builder.CreateLShr(builder.CreateZExt(call.getLength(), builder.getInt64Ty()), Log2(bytes));
  if (auto *known = dyn_cast<ConstantInt>(count); known && known->getZExtValue() <= mostUnrolledWords) {
    SmallVector<Value *> values;
    while (values.size() < known->getZExtValue())
      values.push_back(read(builder.getInt64(values.size())));
    for (auto [index, value] : enumerate(values))
      write(builder.getInt64(index), value);
  } else if (isa<MemMoveInst>(call)) {
    return;
  } else {
    Instruction *nonEmpty = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), &call, false);
    auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, nonEmpty);
    builder.SetInsertPoint(body);
    write(index, read(index));
  }
  call.eraseFromParent();
}

} // namespace

void expandCopies(Function &kernel) {
  SmallVector<MemIntrinsic *> calls;
  for (Instruction &instruction : instructions(kernel))
    if (auto *call = dyn_cast<MemIntrinsic>(&instruction); call && !call->isVolatile())
      calls.push_back(call);
  for (MemIntrinsic *call : calls)
    expand(*call);
}

} // namespace chip
