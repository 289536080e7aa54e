#include "specialize/Specialize.h"
#include "support/LaunchInfo.h"
#include "support/Rewrite.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace chip {
namespace {

bool gainsFromConstant(const Use &use) {
  auto *user = cast<Instruction>(use.getUser());
  if (user->isIntDivRem() || user->getOpcode() == Instruction::FDiv)
    return use.getOperandNo() == 1;
  return isa<BranchInst, SwitchInst, GetElementPtrInst>(user) || (isa<SelectInst>(user) && use.getOperandNo() == 0);
}

/// Whether `scalar` feeds a branch, an address or a divisor. A float counts only until it meets data.
bool isWorthKnowing(Instruction *scalar) {
  SetVector<Instruction *> reached;
  reached.insert(scalar);
  for (size_t index = 0; index < reached.size(); index++)
    for (Use &use : reached[index]->uses()) {
      if (gainsFromConstant(use))
        return true;
      auto *user = cast<Instruction>(use.getUser());
      bool unmixed = all_of(user->operands(), [&](Value *operand) { return operand == use || isa<Constant>(operand); });
      if (!user->mayReadOrWriteMemory() && (unmixed || use->getType()->isIntegerTy()))
        reached.insert(user);
    }
  return false;
}

} // namespace

void specializeScalars(Module &module, Target &target) {
  std::vector<ScalarSlot> &slots = target.opportunities.scalars;
  rewrite<LoadInst>(module, [&](IRBuilder<> &builder, LoadInst &load) -> Value * {
    std::optional<uint32_t> offset = parameterOffset(load);
    uint32_t bits = load.getType()->getPrimitiveSizeInBits(), size = bits / 8;
    if (!offset || *offset + size > target.kernel.parameterBytes || !is_contained({8u, 16u, 32u, 64u}, bits))
      return nullptr;
    auto isThisSlot = [&](const auto &slot) { return slot.offset == *offset && slot.size == size; };
    if (none_of(slots, isThisSlot) && isWorthKnowing(&load))
      slots.push_back({*offset, size});
    auto known = find_if(target.variant.values, isThisSlot);
    if (known == target.variant.values.end())
      return nullptr;
    return builder.CreateBitCast(builder.getIntN(bits, known->bits), load.getType());
  });
}

} // namespace chip
