// PTX has instructions that flush. SPIR-V drivers only take a hint, which covers doubles too, so it is spelled out.
#include "extract/KernelForm.h"
#include "lower/Lower.h"
#include "support/Builtins.h"
#include "support/Rewrite.h"

using namespace llvm;

namespace chip {
namespace {

bool isArithmetic(const Value *value) {
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || isa<BinaryOperator, FCmpInst, FPExtInst, FPTruncInst>(instruction))
    return instruction;
  StringRef callee = calleeName(instruction);
  return is_contained({"llvm.fma.f32", "llvm.sqrt.f32", "llvm.minnum.f32", "llvm.maxnum.f32"}, callee) ||
         (callee.starts_with("__chip_") && instruction->getType()->isFloatTy());
}

Value *flushed(IRBuilder<> &builder, Value *value) {
  Type *type = value->getType();
  Value *tiny = builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(Intrinsic::fabs, value),
                                      ConstantFP::get(type, std::numeric_limits<float>::min()));
  return builder.CreateSelect(tiny, builder.CreateCopySign(ConstantFP::getZero(type), value), value);
}

} // namespace

void flushDenormals(Module &module, Target &target) {
  if (target.capabilities.mode == ExecutionMode::Ptx)
    return;
  // The optimiser would take the flushing for granted, and remove it.
  for (Function &function : module)
    function.removeFnAttr("denormal-fp-math-f32");
  std::vector<Instruction *> operations = instructionsOf(module);
  std::erase_if(operations, [](Instruction *instruction) {
    return !instruction->getFunction()->hasFnAttribute(flushDenormalsAttribute) || !isArithmetic(instruction);
  });
  for (Instruction *operation : operations) {
    IRBuilder<> builder(operation);
    for (Use &operand : operation->operands())
      if (operand->getType()->isFloatTy() && !isArithmetic(operand))
        operand = flushed(builder, operand);
  }
  for (Instruction *operation : operations)
    if (operation->getType()->isFloatTy()) {
      SmallVector<Use *> uses(make_pointer_range(operation->uses()));
      IRBuilder<> builder(operation->getNextNode());
      Value *result = flushed(builder, operation);
      for (Use *use : uses)
        use->set(result);
    }
}

} // namespace chip
