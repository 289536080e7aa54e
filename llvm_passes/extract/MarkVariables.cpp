#include "extract/MarkVariables.h"

#include "support/Rewrite.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace chip {

constexpr const char *variableMark = "chip.variable";

void markVariables(Module &module, const Manifest &manifest) {
  for (GetElementPtrInst *address : instructionsOf<GetElementPtrInst>(module)) {
    auto *segment = dyn_cast<CallInst>(address->getPointerOperand());
    APInt offset(64, 0);
    if (!segment || segment->getCalledOperand()->getName() != "__chip_segment" ||
        !address->accumulateConstantOffset(module.getDataLayout(), offset))
      continue;
    auto variable = std::ranges::find(manifest.variables, offset.getZExtValue(), &VariableInfo::offset);
    if (variable == manifest.variables.end() || variable->size == 0 || variable->size > UINT32_MAX)
      continue;
    auto number = [&](uint64_t value) {
      return ConstantAsMetadata::get(ConstantInt::get(Type::getInt64Ty(module.getContext()), value));
    };
    Instruction *own = segment->clone();
    own->insertBefore(address);
    own->setMetadata(variableMark,
                     MDNode::get(module.getContext(), {number(variable->offset), number(variable->size)}));
    address->setOperand(0, own);
  }
}

std::optional<VariablePlace> markedVariable(const Value &object) {
  const auto *call = dyn_cast<CallInst>(&object);
  const MDNode *mark = call ? call->getMetadata(variableMark) : nullptr;
  if (!mark)
    return {};
  auto number = [&](unsigned index) { return mdconst::extract<ConstantInt>(mark->getOperand(index))->getZExtValue(); };
  return VariablePlace{number(0), static_cast<uint32_t>(number(1))};
}

} // namespace chip
