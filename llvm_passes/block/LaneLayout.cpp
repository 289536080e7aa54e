#include "block/Passes.h"

#include "simt/Kernel.h"
#include "simt/SyncPoints.h"
#include "support/Builtins.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace chip {
namespace {

bool concernsWarp(const Instruction &instruction) {
  std::optional<SyncKind> kind = syncKindOf(instruction);
  return (kind && kind != SyncKind::Barrier) || calleeName(&instruction) == "__chip_lane_id";
}

Value *divide(IRBuilder<> &builder, Instruction::BinaryOps opcode, Value *value, Value *divisor) {
  auto *constant = dyn_cast<ConstantInt>(divisor);
  if (!constant || !constant->getValue().isPowerOf2())
    return builder.CreateBinOp(opcode, value, divisor);
  return opcode == Instruction::UDiv ? builder.CreateLShr(value, constant->getValue().logBase2())
                                     : builder.CreateAnd(value, constant->getValue() - 1);
}

} // namespace

Value *gang::createPlace(IRBuilderBase &builder) {
  CallInst *call = createCall(builder, place, builder.getInt32Ty(), builder.getInt32(0));
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

LaneLayout::LaneLayout(Function &kernel, const Target &target)
    : kernel(kernel), target(target), warps(any_of(instructions(kernel), concernsWarp)) {
  // Idle lanes at the end of each row cost less than gathering from rows that start in the middle of a vector.
  if (const std::optional<Dim3> &block = target.variant.block; block && !warps && block->count() > block->x) {
    unsigned padded = block->x < partLanes ? PowerOf2Ceil(block->x) : alignTo(block->x, partLanes);
    if (padded != block->x && block->x > 3)
      pitch = padded;
  }
}

unsigned LaneLayout::mostLanes() const {
  return pitch ? *pitch * target.variant.block->y * target.variant.block->z : maxThreads(target);
}

Value *LaneLayout::countLanes(IRBuilder<> &builder) const {
  if (target.variant.block)
    return builder.getInt32(mostLanes());
  auto [x, y, z] = loadBlockSize(builder, target);
  return builder.CreateMul(builder.CreateMul(x, y), z);
}

void LaneLayout::numberLanes() const {
  Module &module = *kernel.getParent();
  IRBuilder<> builder(&kernel.getEntryBlock().front());
  Value *standIn = builder.CreateFreeze(builder.getInt32(0)), *rest = standIn;
  std::array<Value *, 3> sizes = loadBlockSize(builder, target), axes{};
  if (pitch)
    sizes[0] = builder.getInt32(*pitch);
  auto isOne = [&](Value *size) { return size == builder.getInt32(1); };
  for (unsigned axis = 0; axis < 3; axis++) {
    bool last = all_of(drop_begin(sizes, axis + 1), isOne);
    axes[axis] = last ? rest : divide(builder, Instruction::URem, rest, sizes[axis]);
    rest = last ? builder.getInt32(0) : divide(builder, Instruction::UDiv, rest, sizes[axis]);
  }
  replaceThreadIndices(module, axes, standIn);
  builder.SetInsertPoint(cast<Instruction>(standIn));
  standIn->replaceAllUsesWith(gang::createPlace(builder));
  cast<Instruction>(standIn)->eraseFromParent();
}

void LaneLayout::dismissSpareLanes(Gang gang) const {
  bool endsInGang = !target.variant.block || mostLanes() % gang.width;
  if (!pitch && !endsInGang)
    return;
  Instruction *start = &kernel.getEntryBlock().front();
  IRBuilder<> builder(start);
  Value *place = gang::createPlace(builder);
  SmallVector<Value *, 2> spare;
  if (endsInGang)
    spare.push_back(builder.CreateICmpUGE(place, countLanes(builder)));
  if (pitch)
    spare.push_back(builder.CreateICmpUGE(divide(builder, Instruction::URem, place, builder.getInt32(*pitch)),
                                          builder.getInt32(target.variant.block->x)));
  Instruction *end = SplitBlockAndInsertIfThen(builder.CreateOr(spare), start, /*Unreachable=*/true);
  ReplaceInstWithInst(end, ReturnInst::Create(kernel.getContext()));
  normalizeLoops(kernel);
}

} // namespace chip
