#include "legalize/Legalize.h"
#include "support/Constants.h"
#include "support/Rewrite.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace chip {
namespace {

bool isBoolean(const Value *value) { return value->getType()->isIntOrIntVectorTy(1); }

Value *select(IRBuilder<> &builder, Value *condition, Value *a, Value *b) {
  Type *type = a->getType();
  if (auto *vector = dyn_cast<FixedVectorType>(type); vector && !condition->getType()->isVectorTy())
    condition = builder.CreateVectorSplat(vector->getNumElements(), condition);
  if (!type->isAggregateType())
    return builder.CreateSelect(condition, a, b);
  Value *whole = PoisonValue::get(type);
  for (unsigned index = 0; ExtractValueInst::getIndexedType(type, index); index++)
    whole = builder.CreateInsertValue(
        whole, select(builder, condition, builder.CreateExtractValue(a, index), builder.CreateExtractValue(b, index)),
        index);
  return whole;
}

Value *convert(IRBuilder<> &builder, CastInst &cast) {
  Value *source = cast.getOperand(0);
  Type *type = cast.getType();
  if (isa<BitCastInst>(cast))
    return nullptr;
  if (isBoolean(source)) {
    Value *one = builder.CreateCast(cast.getOpcode(), ConstantInt::getTrue(source->getType()), type);
    return builder.CreateSelect(source, one, Constant::getNullValue(type));
  }
  if (!isBoolean(&cast))
    return nullptr;
  if (!isa<TruncInst>(cast))
    source = builder.CreateCast(cast.getOpcode(), source, type->getWithNewBitWidth(32));
  return builder.CreateIsNotNull(builder.CreateAnd(source, 1));
}

Value *compare(IRBuilder<> &builder, CmpInst &comparison) {
  CmpInst::Predicate predicate = comparison.getPredicate();
  Value *a = comparison.getOperand(0), *b = comparison.getOperand(1);
  if (predicate == CmpInst::FCMP_TRUE || predicate == CmpInst::FCMP_FALSE)
    return ConstantInt::getBool(comparison.getType(), predicate == CmpInst::FCMP_TRUE);
  // OpOrdered and OpUnordered are calls in some drivers.
  if (predicate == CmpInst::FCMP_ORD)
    return builder.CreateAnd(builder.CreateFCmpOEQ(a, a), builder.CreateFCmpOEQ(b, b));
  if (predicate == CmpInst::FCMP_UNO)
    return builder.CreateOr(builder.CreateFCmpUNE(a, a), builder.CreateFCmpUNE(b, b));
  if (!a->getType()->isPtrOrPtrVectorTy() && !isBoolean(a))
    return nullptr;
  auto integer = [&](Value *value) {
    return isBoolean(value)
               ? builder.CreateIntCast(value, value->getType()->getWithNewBitWidth(8), comparison.isSigned())
               : builder.CreatePtrToInt(value, value->getType()->getWithNewType(builder.getInt64Ty()));
  };
  return builder.CreateICmp(predicate, integer(a), integer(b));
}

/// Memory holds a boolean as a byte.
Value *accessBoolean(IRBuilder<> &builder, Instruction &access) {
  Value *address = getLoadStorePointerOperand(&access);
  Type *type = getLoadStoreType(&access),
       *stored = builder.getIntNTy(access.getDataLayout().getTypeStoreSizeInBits(type));
  Align alignment = getLoadStoreAlignment(&access);
  unsigned count = type->getPrimitiveSizeInBits();
  if (isa<LoadInst>(access)) {
    Value *bits = builder.CreateAlignedLoad(stored, address, alignment, access.isVolatile());
    unsigned next = 0;
    return perElement(builder, type, {}, [&](ArrayRef<Value *>) {
      return builder.CreateIsNotNull(builder.CreateAnd(bits, 1u << next++));
    });
  }
  Value *value = access.getOperand(0), *bits = ConstantInt::get(stored, 0);
  for (unsigned index = 0; index < count; index++) {
    Value *bit = type->isVectorTy() ? builder.CreateExtractElement(value, index) : value;
    bits = builder.CreateOr(builder.CreateShl(builder.CreateZExt(bit, stored), index), bits);
  }
  return builder.CreateAlignedStore(bits, address, alignment, access.isVolatile());
}

Value *expand(IRBuilder<> &builder, Instruction &instruction) {
  if (auto *choice = dyn_cast<SelectInst>(&instruction)) {
    Type *type = choice->getType();
    if (type->isAggregateType() || type->isVectorTy() != choice->getCondition()->getType()->isVectorTy())
      return select(builder, choice->getCondition(), choice->getTrueValue(), choice->getFalseValue());
  }
  if (auto *cast = dyn_cast<CastInst>(&instruction))
    return convert(builder, *cast);
  if (auto *comparison = dyn_cast<CmpInst>(&instruction))
    return compare(builder, *comparison);
  if (isa<LoadInst, StoreInst>(instruction) && getLoadStoreType(&instruction)->isIntOrIntVectorTy(1))
    return accessBoolean(builder, instruction);
  if (!isa<BinaryOperator>(instruction) || !isBoolean(&instruction) || instruction.isBitwiseLogicOp())
    return nullptr;
  Value *a = instruction.getOperand(0), *b = instruction.getOperand(1);
  switch (instruction.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub: return builder.CreateXor(a, b);
  case Instruction::Mul: return builder.CreateAnd(a, b);
  case Instruction::URem:
  case Instruction::SRem: return Constant::getNullValue(a->getType());
  default: return a;
  }
}

/// OpPhi names a predecessor once, however many edges come from it. Older drivers crash on turning that back into
/// LLVM's form, so such edges get a block in between.
void separateRepeatedEdges(Function &function) {
  for (BasicBlock *block : to_vector(make_pointer_range(function))) {
    Instruction *branch = block->getTerminator();
    for (unsigned index = 0; index < branch->getNumSuccessors(); index++)
      if (BasicBlock *next = branch->getSuccessor(index); !next->phis().empty() && count(successors(block), next) > 1)
        SplitKnownCriticalEdge(branch, index, CriticalEdgeSplittingOptions().setMergeIdenticalEdges());
  }
}

} // namespace

void expandOperations(Module &module, Target &) {
  while (rewrite<Instruction>(module, expand)) {
  }
  for_each(module, separateRepeatedEdges);
  expandConstantExpressions(module);
}

} // namespace chip
