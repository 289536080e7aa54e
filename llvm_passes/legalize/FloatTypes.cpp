#include "legalize/Legalize.h"
#include "support/Rewrite.h"
#include "support/Types.h"

using namespace llvm;

namespace chip {

bool mentionsType(Module &module, function_ref<bool(Type *)> test) {
  std::function<bool(Type *)> holds = [&](Type *type) { return test(type) || any_of(type->subtypes(), holds); };
  return any_of(module.globals(), [&](GlobalVariable &variable) { return holds(variable.getValueType()); }) ||
         any_of(instructionsOf(module), [&](Instruction *instruction) {
           auto *address = dyn_cast<GetElementPtrInst>(instruction);
           return holds(instruction->getType()) || (address && holds(address->getSourceElementType())) ||
                  any_of(instruction->operands(), [&](Value *operand) { return holds(operand->getType()); });
         });
}

void replaceFloats(Module &module, function_ref<bool(Type *)> test) {
  for (Function &function : make_early_inc_range(module))
    if (function.isDeclaration() && function.use_empty())
      function.eraseFromParent();
  for (Instruction *instruction : instructionsOf(module))
    if (isa<FPMathOperator>(instruction) && test(instruction->getType()->getScalarType()))
      instruction->copyFastMathFlags(FastMathFlags());
  for (Function &function : module)
    for (unsigned index : function.getAttributes().indexes())
      function.removeAttributeAtIndex(index, Attribute::NoFPClass);
  remapTypes(module, [&](Type *type) { return test(type) ? bitsTypeOf(type) : type; });
}

} // namespace chip
