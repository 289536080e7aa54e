#include "emit/Body.h"

#include "emit/Emit.h"
#include "spirv/AddressSpaces.h"
#include "support/LaunchInfo.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

using namespace llvm;

namespace chip::emit {
namespace {

bool changesNothing(const Value *value) {
  return isa<FreezeInst, BitCastInst>(value) && cast<User>(value)->getOperand(0)->getType() == value->getType();
}

} // namespace

Id Body::id(Value *value) {
  while (changesNothing(value))
    value = cast<User>(value)->getOperand(0);
  if (isa<Constant>(value) && !isa<GlobalVariable>(value))
    return module.constant(cast<Constant>(value));
  auto [entry, isNew] = locals.try_emplace(value);
  return isNew ? entry->second = module.newId() : entry->second;
}

Words Body::ids(User::op_range values) {
  Words words;
  for (Value *value : values)
    words.push_back(id(value));
  return words;
}

Id Body::add(spv::Op op, Id type, Words operands, Value *result) {
  Id made = result ? id(result) : module.newId();
  operands.insert(operands.begin(), {type, made});
  addVoid(op, operands);
  return made;
}

Id Body::add(spv::Op op, const Words &operands, Instruction &result) {
  return add(op, module.type(result.getType()), operands, &result);
}

Id Body::pointerTo(Type *pointee, Value *pointer) {
  if (pointee->isIntegerTy(8))
    return id(pointer);
  return add(spv::OpBitcast, module.pointerType(pointer->getType(), pointee), {id(pointer)});
}

void Body::write() {
  uint32_t control = function.hasFnAttribute(Attribute::NoInline) ? spv::FunctionControlDontInlineMask : 0u;
  addVoid(spv::OpFunction,
          {module.type(function.getReturnType()), module.function(function), control, module.signature(function)});
  writePrologue();
  for (BasicBlock *block : ReversePostOrderTraversal(&function)) {
    if (!block->isEntryBlock())
      addVoid(spv::OpLabel, {id(block)});
    for (Instruction &instruction : *block)
      if (instruction.isTerminator())
        writeTerminator(instruction);
      else if (!isa<AllocaInst>(instruction) && !changesNothing(&instruction))
        writeInstruction(instruction);
  }
  addVoid(spv::OpFunctionEnd, {});
}

void Body::writePrologue() {
  SmallVector<std::pair<Value *, Id>> objects;
  for (Argument &argument : function.args()) {
    if (!argument.hasByValAttr()) {
      add(spv::OpFunctionParameter, module.type(argument.getType()), {}, &argument);
      continue;
    }
    Id block = add(spv::OpFunctionParameter, module.pointerType(argument.getType(), argument.getParamByValType()), {});
    module.decorate(block, {spv::DecorationFuncParamAttr, spv::FunctionParameterAttributeByVal});
    module.decorate(block, {spv::DecorationAlignment, sizeof(uint64_t)});
    objects.emplace_back(&argument, block);
  }
  addVoid(spv::OpLabel, {id(&function.getEntryBlock())});
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *local = dyn_cast<AllocaInst>(&instruction)) {
      Id variable = add(spv::OpVariable, module.pointerType(local->getType(), local->getAllocatedType()),
                        {spv::StorageClassFunction});
      module.decorate(variable, {spv::DecorationAlignment, static_cast<uint32_t>(local->getAlign().value())});
      objects.emplace_back(local, variable);
    }
  for (GlobalVariable &shared : function.getParent()->globals())
    if (any_of(shared.users(), [&](User *user) { return cast<Instruction>(user)->getFunction() == &function; }))
      objects.emplace_back(&shared, module.sharedVariable(shared));
  for (auto [object, typed] : objects)
    add(spv::OpBitcast, module.type(object->getType()), {typed}, object);
}

void Body::writeTerminator(Instruction &instruction) {
  if (auto *branch = dyn_cast<BranchInst>(&instruction)) {
    if (branch->isUnconditional() || branch->getSuccessor(0) == branch->getSuccessor(1))
      return addVoid(spv::OpBranch, {id(branch->getSuccessor(0))});
    return addVoid(spv::OpBranchConditional,
                   {id(branch->getCondition()), id(branch->getSuccessor(0)), id(branch->getSuccessor(1))});
  }
  if (auto *choice = dyn_cast<SwitchInst>(&instruction)) {
    Words table{id(choice->getCondition()), id(choice->getDefaultDest())};
    for (auto &option : choice->cases()) {
      const APInt &label = option.getCaseValue()->getValue();
      for (unsigned bit = 0; bit < label.getBitWidth(); bit += 32)
        table.push_back(label.getZExtValue() >> bit);
      table.push_back(id(option.getCaseSuccessor()));
    }
    return addVoid(spv::OpSwitch, table);
  }
  if (isa<UnreachableInst>(instruction))
    return addVoid(spv::OpUnreachable, {});
  addVoid(instruction.getNumOperands() ? spv::OpReturnValue : spv::OpReturn, ids(instruction.operands()));
}

void Body::writeAddress(GetElementPtrInst &address) {
  Words operands = ids(address.indices());
  operands.insert(operands.begin(), pointerTo(address.getSourceElementType(), address.getPointerOperand()));
  spv::Op op = address.isInBounds() ? spv::OpInBoundsPtrAccessChain : spv::OpPtrAccessChain;
  Type *element = address.getResultElementType();
  if (element->isIntegerTy(8))
    add(op, operands, address);
  else
    add(spv::OpBitcast, {add(op, module.pointerType(address.getType(), element), operands)}, address);
}

void Body::writeAccess(Instruction &access) {
  Words operands{pointerTo(getLoadStoreType(&access), getLoadStorePointerOperand(&access))};
  if (isa<StoreInst>(access))
    operands.push_back(id(access.getOperand(0)));
  operands.push_back(spv::MemoryAccessAlignedMask | (access.isVolatile() ? spv::MemoryAccessVolatileMask : 0u));
  operands.push_back(getLoadStoreAlignment(&access).value());
  if (isa<StoreInst>(access))
    addVoid(spv::OpStore, operands);
  else
    add(spv::OpLoad, operands, access);
}

void Body::writeInstruction(Instruction &instruction) {
  if (instruction.isAtomic())
    return writeAtomic(instruction);
  if (isa<LoadInst, StoreInst>(instruction))
    return writeAccess(instruction);
  if (auto *address = dyn_cast<GetElementPtrInst>(&instruction))
    return writeAddress(*address);
  if (auto *call = dyn_cast<CallInst>(&instruction))
    return writeCall(*call);

  Words operands;
  spv::Op op = spv::OpPhi;
  if (auto *phi = dyn_cast<PHINode>(&instruction)) {
    SmallMapVector<BasicBlock *, Value *, 4> incoming;
    for (Use &value : phi->incoming_values())
      incoming[phi->getIncomingBlock(value)] = value;
    for (auto [block, value] : incoming)
      operands.append({id(value), id(block)});
  } else if (auto *extract = dyn_cast<ExtractValueInst>(&instruction)) {
    op = spv::OpCompositeExtract;
    append_range(operands = ids(extract->operands()), extract->indices());
  } else if (auto *insert = dyn_cast<InsertValueInst>(&instruction)) {
    op = spv::OpCompositeInsert;
    append_range(operands = {id(insert->getOperand(1)), id(insert->getOperand(0))}, insert->indices());
  } else if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
    op = spv::OpVectorShuffle;
    append_range(operands = ids(shuffle->operands()), shuffle->getShuffleMask());
  } else {
    return writeArithmetic(instruction);
  }
  add(op, operands, instruction);
}

void Body::writeArithmetic(Instruction &instruction) {
  Words operands = ids(instruction.operands());
  spv::Op op = spv::OpNop;
  switch (instruction.getOpcode()) {
  case Instruction::Select: op = spv::OpSelect; break;
  case Instruction::BitCast: op = spv::OpBitcast; break;
  case Instruction::PtrToInt: op = spv::OpConvertPtrToU; break;
  case Instruction::IntToPtr: op = spv::OpConvertUToPtr; break;
  case Instruction::AddrSpaceCast:
    op = instruction.getType()->getPointerAddressSpace() == SpirGeneric ? spv::OpPtrCastToGeneric
                                                                        : spv::OpGenericCastToPtr;
    break;
  case Instruction::ExtractElement:
  case Instruction::InsertElement: {
    bool extracts = isa<ExtractElementInst>(instruction);
    op = extracts ? spv::OpVectorExtractDynamic : spv::OpVectorInsertDynamic;
    if (auto *index = dyn_cast<ConstantInt>(instruction.getOperand(operands.size() - 1))) {
      op = extracts ? spv::OpCompositeExtract : spv::OpCompositeInsert;
      operands.back() = index->getZExtValue();
      std::reverse(operands.begin(), operands.end() - 1);
    }
    break;
  }
  default: op = stored::nativeOpcode(instruction);
  }
  if (op == spv::OpNop) {
    std::string text;
    raw_string_ostream(text) << "SPIR-V has no instruction for" << instruction;
    throw Unsupported(text);
  }
  Id result = add(op, operands, instruction);

  constexpr const char *wrapExtension = "SPV_KHR_no_integer_wrap_decoration";
  if (!isa<OverflowingBinaryOperator>(instruction) || isa<TruncInst>(instruction) ||
      !(module.hasVersion(4) || hasExtension(module.target.capabilities, wrapExtension)))
    return;
  for (auto [holds, decoration] : {std::pair{instruction.hasNoSignedWrap(), spv::DecorationNoSignedWrap},
                                   std::pair{instruction.hasNoUnsignedWrap(), spv::DecorationNoUnsignedWrap}})
    if (holds) {
      module.use(spv::CapabilityKernel, module.hasVersion(4) ? nullptr : wrapExtension);
      module.decorate(result, {decoration});
    }
}

} // namespace chip::emit

chip::Bytes chip::emitSpirv(Module &module, const Target &target) {
  emit::Declarations declarations(module.getContext(), target);
  for (Function &function : module)
    if (!function.isDeclaration())
      emit::Body(declarations, function).write();
  return declarations.finish(entryPoint(module));
}
