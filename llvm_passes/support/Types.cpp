#include "support/Types.h"

#include "support/Constants.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace chip {
namespace {

struct TypeMap final : ValueMapTypeRemapper, ValueMaterializer {
  function_ref<Type *(Type *)> map;
  DenseMap<Type *, Type *> known;

  explicit TypeMap(function_ref<Type *(Type *)> map) : map(map) {}

  Type *remapType(Type *type) override {
    if (Type *mapped = known.lookup(type))
      return mapped;
    Type *mapped = rebuild(type);
    return known[type] = mapped;
  }

  Value *materialize(Value *value) override {
    if (!isa<ConstantFP, ConstantDataSequential>(value) || remapType(value->getType()) == value->getType())
      return nullptr;
    Type *type = remapType(value->getType());
    if (auto *data = dyn_cast<ConstantDataArray>(value))
      return ConstantDataArray::getRaw(data->getRawDataValues(), data->getNumElements(), type->getArrayElementType());
    return ConstantExpr::getBitCast(cast<Constant>(value), type);
  }

  Type *rebuild(Type *type) {
    if (type->isPointerTy() || type->isIntegerTy() || type->isFloatingPointTy())
      return map(type);
    SmallVector<Type *> parts;
    for (Type *part : type->subtypes())
      parts.push_back(remapType(part));
    if (equal(parts, type->subtypes()))
      return type;
    if (auto *vector = dyn_cast<VectorType>(type))
      return VectorType::get(parts[0], vector->getElementCount());
    if (type->isArrayTy())
      return ArrayType::get(parts[0], type->getArrayNumElements());
    if (auto *structure = dyn_cast<StructType>(type))
      return StructType::get(type->getContext(), parts, structure->isPacked());
    return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), type->isFunctionVarArg());
  }
};

bool staysPrivate(const Argument &argument) {
  return argument.hasByValAttr() && argument.getParent()->getCallingConv() == CallingConv::SPIR_KERNEL;
}

/// Gives `pointer` space 0 again, and its users a cast to the space that they now expect.
void restorePrivate(Value &pointer, Type *expected, Instruction *before) {
  if (expected->getPointerAddressSpace() == 0)
    return;
  pointer.mutateType(PointerType::get(pointer.getContext(), 0));
  Value *cast = new AddrSpaceCastInst(&pointer, expected, "", before->getIterator());
  pointer.replaceUsesWithIf(cast, [&](Use &use) { return use.getUser() != cast; });
}

Function *moveToNewSignature(Function &old, TypeMap &types) {
  LLVMContext &context = old.getContext();
  SmallVector<Type *> parameters;
  for (Argument &argument : old.args())
    parameters.push_back(staysPrivate(argument) ? argument.getType() : types.remapType(argument.getType()));
  auto *function = Function::Create(FunctionType::get(types.remapType(old.getReturnType()), parameters, old.isVarArg()),
                                    old.getLinkage(), old.getAddressSpace(), "", old.getParent());
  function->copyAttributesFrom(&old);
  function->copyMetadata(&old, 0);
  function->takeName(&old);
  // takeName does not make it an intrinsic.
  function->updateAfterNameChange();
  function->splice(function->end(), &old);
  AttributeList attributes = function->getAttributes();
  for (unsigned index : attributes.indexes())
    for (Attribute attribute : old.getAttributes().getAttributes(index))
      if (attribute.isTypeAttribute())
        attributes = attributes.replaceAttributeTypeAtIndex(context, index, attribute.getKindAsEnum(),
                                                            types.remapType(attribute.getValueAsType()));
  function->setAttributes(attributes);
  return function;
}

void mendInstructions(Function &function, TypeMap &types) {
  for (Argument &argument : function.args())
    if (staysPrivate(argument))
      restorePrivate(argument, types.remapType(argument.getType()), &*function.front().getFirstNonPHIOrDbgOrAlloca());
  SmallVector<Instruction *> all(make_pointer_range(instructions(function)));
  for (Instruction *instruction : all) {
    if (isa<AllocaInst>(instruction)) {
      Instruction *next = instruction;
      while (isa<AllocaInst>(next))
        next = next->getNextNode();
      restorePrivate(*instruction, instruction->getType(), next);
    } else if (instruction->isLifetimeStartOrEnd() && !isa<AllocaInst>(instruction->getOperand(1))) {
      instruction->eraseFromParent();
    } else if (isa<AddrSpaceCastInst>(instruction) && instruction->getOperand(0)->getType() == instruction->getType()) {
      instruction->replaceAllUsesWith(instruction->getOperand(0));
      instruction->eraseFromParent();
    }
  }
}

} // namespace

void remapTypes(Module &module, function_ref<Type *(Type *)> map) {
  expandConstantExpressions(module);
  TypeMap types(map);
  ValueToValueMapTy values;
  SmallVector<GlobalVariable *> variables(make_pointer_range(module.globals()));
  SmallVector<Function *> functions(make_pointer_range(module.functions()));
  for (GlobalVariable *old : variables) {
    auto *variable =
        new GlobalVariable(module, types.remapType(old->getValueType()), old->isConstant(), old->getLinkage(), nullptr,
                           "", nullptr, GlobalValue::NotThreadLocal, map(old->getType())->getPointerAddressSpace());
    variable->copyAttributesFrom(old);
    variable->takeName(old);
    values[old] = variable;
  }
  for (Function *old : functions) {
    Function *function = moveToNewSignature(*old, types);
    values[old] = function;
    for (auto [from, to] : zip(old->args(), function->args()))
      values[&from] = &to;
  }

  ValueMapper mapper(values, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals, &types, &types);
  for (GlobalVariable *old : variables)
    if (old->hasInitializer())
      cast<GlobalVariable>(values[old])->setInitializer(mapper.mapConstant(*old->getInitializer()));
  for (Function *old : functions) {
    auto &function = cast<Function>(*values[old]);
    for (Instruction &instruction : instructions(function)) {
      instruction.dropDbgRecords();
      mapper.remapInstruction(instruction);
    }
    if (!function.empty())
      mendInstructions(function, types);
  }

  values.clear();
  for (GlobalVariable *old : variables)
    old->dropAllReferences();
  for (GlobalVariable *old : variables)
    old->eraseFromParent();
  for (Function *old : functions)
    old->eraseFromParent();
  for (Function &function : make_early_inc_range(module))
    if (std::optional<Function *> renamed = Intrinsic::remangleIntrinsicFunction(&function)) {
      function.replaceAllUsesWith(*renamed);
      function.eraseFromParent();
    }
}

} // namespace chip
