#include "legalize/Legalize.h"
#include "support/Constants.h"
#include "support/Rewrite.h"

#include <llvm/Analysis/Utils/Local.h>

using namespace llvm;

namespace chip {
namespace {

/// Every driver agrees with LLVM on the layout of these.
bool isPlain(Type *type) {
  if (type->isArrayTy())
    return type->getArrayNumElements() > 0 && isPlain(type->getArrayElementType());
  return type->isFloatTy() || (type->isIntegerTy() && !type->isIntegerTy(1) && !isOddInteger(type));
}

Type *storageFor(Type *type, uint64_t bytes, Align alignment, const DataLayout &layout) {
  if (isPlain(type) && layout.getTypeAllocSize(type) == bytes && !type->isIntegerTy(8))
    return type;
  uint64_t unit = std::min<uint64_t>(alignment.value(), sizeof(uint32_t));
  return ArrayType::get(Type::getIntNTy(type->getContext(), 8 * unit), std::max<uint64_t>(1, divideCeil(bytes, unit)));
}

void flattenVariables(Module &module, const Target &target) {
  const DataLayout &layout = module.getDataLayout();
  uint64_t total = 0;
  for (GlobalVariable *old : SmallVector<GlobalVariable *>(make_pointer_range(module.globals()))) {
    if (old->getAddressSpace() != SharedSpace)
      throw Unsupported("it uses the variable " + old->getName().str() + ", which has no storage");
    uint64_t bytes = layout.getTypeAllocSize(old->getValueType());
    total += bytes;
    Align alignment = layout.getPreferredAlign(old);
    Type *type = storageFor(old->getValueType(), bytes, alignment, layout);
    auto *variable = new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, UndefValue::get(type), "",
                                        nullptr, GlobalValue::NotThreadLocal, SharedSpace);
    variable->setAlignment(alignment);
    variable->takeName(old);
    old->replaceAllUsesWith(variable);
    old->eraseFromParent();
  }
  if (total > target.capabilities.localMemoryBytes)
    throw Unsupported("it needs " + std::to_string(total) + " bytes of shared memory, and the device has " +
                      std::to_string(target.capabilities.localMemoryBytes));
}

} // namespace

Value *splitAccess(IRBuilder<> &builder, Instruction &access) {
  Type *type = getLoadStoreType(&access);
  auto *vector = dyn_cast<FixedVectorType>(type);
  unsigned count = vector              ? vector->getNumElements()
                   : type->isArrayTy() ? type->getArrayNumElements()
                                       : type->getStructNumElements();
  Value *whole = isa<StoreInst>(access) ? access.getOperand(0) : PoisonValue::get(type);
  for (unsigned index = 0; index < count; index++) {
    uint64_t offset =
        access.getDataLayout().getIndexedOffsetInType(type, {builder.getInt32(0), builder.getInt32(index)});
    Value *address = builder.CreateInBoundsPtrAdd(getLoadStorePointerOperand(&access), builder.getInt64(offset));
    Align alignment = commonAlignment(getLoadStoreAlignment(&access), offset);
    if (isa<StoreInst>(access)) {
      builder.CreateAlignedStore(vector ? builder.CreateExtractElement(whole, index)
                                        : builder.CreateExtractValue(whole, index),
                                 address, alignment, access.isVolatile());
      continue;
    }
    Value *member = builder.CreateAlignedLoad(GetElementPtrInst::getTypeAtIndex(type, index), address, alignment,
                                              access.isVolatile());
    whole =
        vector ? builder.CreateInsertElement(whole, member, index) : builder.CreateInsertValue(whole, member, index);
  }
  return whole;
}

void flattenObjects(Module &module, Target &target) {
  const DataLayout &layout = module.getDataLayout();
  auto splitAggregate = [](IRBuilder<> &builder, Instruction &access) {
    return isa<LoadInst, StoreInst>(access) && getLoadStoreType(&access)->isAggregateType()
               ? splitAccess(builder, access)
               : nullptr;
  };
  while (rewrite<Instruction>(module, splitAggregate)) {
  }
  flattenVariables(module, target);
  expandConstantExpressions(module);
  for (AllocaInst *local : instructionsOf<AllocaInst>(module)) {
    std::optional<TypeSize> bytes = local->getAllocationSize(layout);
    if (!bytes)
      throw Unsupported("it calls alloca with a size that is not constant");
    local->setAllocatedType(storageFor(local->getAllocatedType(), *bytes, local->getAlign(), layout));
    local->setOperand(0, ConstantInt::get(Type::getInt32Ty(module.getContext()), 1));
    if (Instruction *first = &local->getFunction()->front().front(); first != local)
      local->moveBefore(first);
  }
  rewrite<GetElementPtrInst>(module, [&](IRBuilder<> &builder, GetElementPtrInst &address) -> Value * {
    Type *type = address.getSourceElementType();
    if ((isPlain(type) || type->isDoubleTy()) && address.hasIndices() &&
        all_of(address.indices(), [](Value *index) { return isPlain(index->getType()->getScalarType()); }))
      return nullptr;
    return builder.Insert(GetElementPtrInst::Create(builder.getInt8Ty(), address.getPointerOperand(),
                                                    emitGEPOffset(&builder, layout, &address),
                                                    address.getNoWrapFlags()));
  });
}

} // namespace chip
