#include "emit/Emit.h"
#include "legalize/Legalize.h"
#include "support/Builtins.h"
#include "support/Optimize.h"
#include "support/Rewrite.h"

using namespace llvm;

namespace chip {

void scalarizeVectors(Module &module, Target &target) {
  bool direct = takesIntrinsics(target.capabilities);
  if (!direct && any_of(module, [](Function &function) { return function.getName().starts_with("llvm.masked."); }))
    runPipeline(module, "function(scalarize-masked-mem-intrin)");

  auto isOdd = [&](Type *type) {
    auto *vector = dyn_cast<FixedVectorType>(type);
    return vector && (!is_contained({2u, 3u, 4u, 8u, 16u}, vector->getNumElements()) ||
                      (!direct && vector->getElementType()->isPointerTy()));
  };
  auto hasOdd = [&](Instruction *instruction) {
    return isOdd(instruction->getType()) ||
           any_of(instruction->operands(), [&](Value *operand) { return isOdd(operand->getType()); });
  };
  if (none_of(instructionsOf(module), hasOdd))
    return;
  rewrite<BitCastInst>(module, [&](IRBuilder<> &builder, BitCastInst &cast) {
    return hasOdd(&cast) ? castByElement(builder, cast.getOperand(0), cast.getType()) : nullptr;
  });
  rewrite<Instruction>(module, [&](IRBuilder<> &builder, Instruction &access) {
    return isa<LoadInst, StoreInst>(access) && hasOdd(&access) ? splitAccess(builder, access) : nullptr;
  });
  runPipeline(module, "function(scalarizer,instsimplify,dce)");
}

Value *castByElement(IRBuilderBase &builder, Value *value, Type *to) {
  Type *whole = builder.getIntNTy(to->getPrimitiveSizeInBits());
  if (auto *from = dyn_cast<FixedVectorType>(value->getType())) {
    Value *joined = ConstantInt::get(whole, 0);
    for (unsigned index = 0; index < from->getNumElements(); index++) {
      Value *part =
          builder.CreateBitCast(builder.CreateExtractElement(value, index), bitsTypeOf(from->getElementType()));
      joined = builder.CreateOr(builder.CreateShl(builder.CreateZExt(part, whole), index * from->getScalarSizeInBits()),
                                joined);
    }
    value = joined;
  }
  auto *vector = dyn_cast<FixedVectorType>(to);
  if (!vector)
    return builder.CreateBitCast(value, to);
  value = builder.CreateBitCast(value, whole);
  Value *result = PoisonValue::get(to);
  for (unsigned index = 0; index < vector->getNumElements(); index++) {
    Type *element = vector->getElementType();
    Value *part =
        builder.CreateTrunc(builder.CreateLShr(value, index * to->getScalarSizeInBits()), bitsTypeOf(element));
    result = builder.CreateInsertElement(result, builder.CreateBitCast(part, element), index);
  }
  return result;
}

} // namespace chip
