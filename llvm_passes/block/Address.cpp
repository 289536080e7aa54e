#include "block/Address.h"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace chip {

Address::Address(Value *pointer, const DataLayout &layout, function_ref<bool(Value *)> isRoot) : root(pointer) {
  MapVector<Value *, APInt> terms;
  APInt constant(64, 0);
  while (isa<GetElementPtrInst>(root) && !(isRoot && isRoot(root))) {
    cast<GetElementPtrInst>(root)->collectOffset(layout, 64, terms, constant);
    root = cast<GetElementPtrInst>(root)->getPointerOperand();
  }
  for (auto [index, scale] : terms) {
    for (auto *sum = dyn_cast<BinaryOperator>(index);
         sum && sum->getOpcode() == Instruction::Add && isa<ConstantInt>(sum->getOperand(1));
         sum = dyn_cast<BinaryOperator>(index)) {
      constant += cast<ConstantInt>(sum->getOperand(1))->getValue() * scale;
      index = sum->getOperand(0);
    }
    scales[index] += scale.getZExtValue();
  }
  scales.remove_if([](const auto &term) { return term.second == 0; });
  offset = constant.getSExtValue();
}

bool Address::differsByConstant(const Address &other) const {
  return root == other.root && scales.size() == other.scales.size() &&
         all_of(scales, [&](const auto &term) { return other.scales.lookup(term.first) == term.second; });
}

} // namespace chip
