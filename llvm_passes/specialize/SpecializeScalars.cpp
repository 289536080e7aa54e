#include "specialize/Specialize.h"
#include "support/Builtins.h"
#include "support/LaunchInfo.h"
#include "support/Rewrite.h"

#include <llvm/ADT/PostOrderIterator.h>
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

using ValueSet = SmallPtrSet<const Value *, 32>;

/// What follows from the arguments alone.
ValueSet findUniformValues(Function &kernel) {
  ValueSet uniform;
  auto isUniform = [&](const Value *value) { return isa<Constant>(value) || uniform.contains(value); };
  for (BasicBlock *block : ReversePostOrderTraversal(&kernel))
    for (Instruction &instruction : *block) {
      auto *load = dyn_cast<LoadInst>(&instruction);
      if (load ? parameterOffset(*load).has_value()
               : !instruction.mayReadOrWriteMemory() && !calleeName(&instruction).starts_with("__chip_") &&
                     all_of(instruction.operands(), isUniform))
        uniform.insert(&instruction);
    }
  return uniform;
}

/// Whether `scalar` feeds a branch, an address, a divisor, or a quotient or root that all threads would compute. A
/// float counts only until it meets data.
bool isWorthKnowing(Instruction *scalar, const ValueSet &uniform) {
  SetVector<Instruction *> reached;
  reached.insert(scalar);
  for (size_t index = 0; index < reached.size(); index++)
    for (Use &use : reached[index]->uses()) {
      if (gainsFromConstant(use))
        return true;
      auto *user = cast<Instruction>(use.getUser());
      bool unmixed = uniform.contains(user) ||
                     all_of(user->operands(), [&](Value *operand) { return operand == use || isa<Constant>(operand); });
      if (unmixed && (user->getOpcode() == Instruction::FDiv || calleeName(user).contains(".sqrt.")))
        return true;
      if (!user->mayReadOrWriteMemory() && (unmixed || use->getType()->isIntegerTy()))
        reached.insert(user);
    }
  return false;
}

std::optional<ScalarSlot> slotOf(const LoadInst &load, const Target &target) {
  std::optional<uint32_t> offset = parameterOffset(load);
  uint32_t bits = load.getType()->getPrimitiveSizeInBits();
  if (!offset || *offset + bits / 8 > target.kernel.parameterBytes || !is_contained({8u, 16u, 32u, 64u}, bits))
    return std::nullopt;
  return ScalarSlot{*offset, bits / 8};
}

auto findSlot(const auto &slots, ScalarSlot wanted) {
  return find_if(slots, [&](const auto &slot) { return slot.offset == wanted.offset && slot.size == wanted.size; });
}

} // namespace

void specializeScalars(Module &module, Target &target) {
  std::vector<ScalarSlot> &slots = target.opportunities.scalars;
  ValueSet uniform = findUniformValues(entryPoint(module));
  // Before any is replaced, so that every variant reports the same.
  for (LoadInst *load : instructionsOf<LoadInst>(module))
    if (std::optional<ScalarSlot> slot = slotOf(*load, target);
        slot && findSlot(slots, *slot) == slots.end() && isWorthKnowing(load, uniform))
      slots.push_back(*slot);
  rewrite<LoadInst>(module, [&](IRBuilder<> &builder, LoadInst &load) -> Value * {
    std::optional<ScalarSlot> slot = slotOf(load, target);
    const std::vector<KnownValue> &values = target.variant.values;
    auto known = slot ? findSlot(values, *slot) : values.end();
    if (known == values.end())
      return nullptr;
    return builder.CreateBitCast(builder.getIntN(8 * slot->size, known->bits), load.getType());
  });
}

} // namespace chip
