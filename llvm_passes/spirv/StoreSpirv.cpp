#include "spirv/ModuleWriter.h"
#include "spirv/StoredForm.h"
#include "support/Constants.h"
#include "support/Target.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace chip {
namespace {

using namespace stored;

bool isAccessChain(const GetElementPtrInst &address) {
  if (address.getType()->isVectorTy() || !address.hasIndices())
    return false;
  SmallVector<Value *> path;
  for (Value *index : address.indices()) {
    Type *indexed = GetElementPtrInst::getIndexedType(address.getSourceElementType(), path);
    if (!isNative(index->getType()) || index->getType()->isIntegerTy(1) ||
        (!path.empty() && indexed->isArrayTy() && indexed->getArrayNumElements() == 0))
      return false;
    path.push_back(index);
  }
  return true;
}

bool isVariable(const AllocaInst &alloca) { return alloca.isStaticAlloca() && !alloca.isArrayAllocation(); }

void replace(Instruction &old, Value *replacement) {
  old.replaceAllUsesWith(replacement);
  old.eraseFromParent();
}

/// Rewrites what has no spelling in the stored form.
void normalize(Instruction &instruction) {
  IRBuilder<> builder(&instruction);
  const DataLayout &layout = instruction.getDataLayout();
  if (auto *address = dyn_cast<GetElementPtrInst>(&instruction); address && !isAccessChain(*address)) {
    replace(*address, builder.CreatePtrAdd(address->getPointerOperand(), emitGEPOffset(&builder, layout, address), "",
                                           address->getNoWrapFlags()));
  } else if (auto *alloca = dyn_cast<AllocaInst>(&instruction); alloca && !isVariable(*alloca)) {
    Value *count = builder.CreateZExtOrTrunc(alloca->getArraySize(), builder.getInt64Ty());
    alloca->setOperand(0,
                       builder.CreateMul(count, builder.getInt64(layout.getTypeAllocSize(alloca->getAllocatedType()))));
    alloca->setAllocatedType(builder.getInt8Ty());
  } else if (auto *choice = dyn_cast<SwitchInst>(&instruction)) {
    Type *type = choice->getCondition()->getType();
    if (isNative(type) && !type->isIntegerTy(1))
      return;
    // Cases are numbered, which works for every width.
    Value *number = builder.getInt32(0);
    for (auto &option : choice->cases()) {
      ConstantInt *index = builder.getInt32(option.getCaseIndex() + 1);
      number = builder.CreateSelect(builder.CreateICmpEQ(choice->getCondition(), option.getCaseValue()), index, number);
      option.setValue(index);
    }
    choice->setCondition(number);
  } else if (isa<NoAliasScopeDeclInst, DbgInfoIntrinsic>(instruction) ||
             (isa<AssumeInst>(instruction) && cast<AssumeInst>(instruction).hasOperandBundles())) {
    instruction.eraseFromParent();
  }
}

class FunctionWriter {
public:
  FunctionWriter(ModuleWriter &module, Function &function)
      : module(module), function(function), code(function.empty() ? module.declarations : module.definitions) {}

  void write() {
    Id self = module.constant(&function);
    module.names.add(spv::OpName, {self}, function.getName());
    if (function.empty())
      module.markImported(self, function.getName());
    else if (function.getCallingConv() == CallingConv::SPIR_KERNEL)
      module.entryPoints.add(spv::OpEntryPoint, {spv::ExecutionModelKernel, self}, function.getName());

    Words types{module.type(function.getReturnType())};
    for (Argument &argument : function.args())
      types.push_back(parameterType(argument));
    describe();
    code.add(spv::OpFunction, {types[0], self, spv::FunctionControlMaskNone, module.functionType(types)});
    for (Argument &argument : function.args()) {
      code.add(spv::OpFunctionParameter, {parameterType(argument), id(&argument)});
      if (argument.hasByValAttr())
        module.decorations.add(spv::OpDecorate,
                               {id(&argument), spv::DecorationFuncParamAttr, spv::FunctionParameterAttributeByVal});
    }
    if (!function.empty())
      for (BasicBlock *block : ReversePostOrderTraversal(&function))
        writeBlock(*block);
    code.add(spv::OpFunctionEnd);
  }

private:
  Id id(Value *value) {
    if (auto *constant = dyn_cast<Constant>(value))
      return module.constant(constant);
    Id &local = locals[value];
    return local ? local : local = module.newId();
  }

  Id pointerTo(Type *pointee, Value *pointer) {
    return module.pointerType(pointee, storageClassOf(pointer->getType()->getPointerAddressSpace()));
  }

  Id parameterType(Argument &argument) {
    return argument.hasByValAttr() ? pointerTo(argument.getParamByValType(), &argument)
                                   : module.type(argument.getType());
  }

  Id add(spv::Op op, Id type, Words operands, Id result = 0) {
    operands.insert(operands.begin(), {type, result ? result : module.newId()});
    code.add(op, operands);
    return operands[1];
  }

  Id typedPointer(Value *pointer, Type *pointee) {
    return pointee->isIntegerTy(8) ? id(pointer) : add(spv::OpBitcast, pointerTo(pointee, pointer), {id(pointer)});
  }

  void describe() {
    SmallVector<std::pair<unsigned, MDNode *>> attachments;
    function.getAllMetadata(attachments);
    module.noteMetadata(module.functionNotes, attachments);
    module.noteAttributes(module.functionNotes, function.getAttributes());
    module.note(module.functionNotes, Note::Function, {module.string(function.getName())});
  }

  /// Variables come first in a function; the rest of it sees them, and byval parameters, as flat pointers to bytes.
  void writePrologue(BasicBlock &entry) {
    SmallVector<std::pair<AllocaInst *, Id>> variables;
    for (Instruction &instruction : entry)
      if (auto *alloca = dyn_cast<AllocaInst>(&instruction); alloca && isVariable(*alloca)) {
        Id variable = add(spv::OpVariable, module.pointerType(alloca->getAllocatedType(), spv::StorageClassFunction),
                          {spv::StorageClassFunction});
        module.decorations.add(spv::OpDecorate,
                               {variable, spv::DecorationAlignment, static_cast<uint32_t>(alloca->getAlign().value())});
        variables.emplace_back(alloca, variable);
      }
    for (auto [alloca, variable] : variables)
      add(spv::OpBitcast, module.type(alloca->getType()),
          {add(spv::OpPtrCastToGeneric, pointerTo(alloca->getAllocatedType(), alloca), {variable})}, id(alloca));
    for (Argument &argument : function.args())
      if (argument.hasByValAttr()) {
        Id bytes = add(spv::OpBitcast, module.type(argument.getType()), {id(&argument)});
        locals[&argument] = bytes;
      }
  }

  void writeBlock(BasicBlock &block) {
    code.add(spv::OpLabel, {id(&block)});
    line = {};
    if (block.isEntryBlock())
      writePrologue(block);
    for (Instruction &instruction : block)
      if (auto *phi = dyn_cast<PHINode>(&instruction))
        writePhi(*phi);
      else if (instruction.isTerminator())
        writeTerminator(instruction);
      else if (auto *alloca = dyn_cast<AllocaInst>(&instruction); !alloca || !isVariable(*alloca))
        writeInstruction(instruction);
  }

  void writePhi(PHINode &phi) {
    Words pairs;
    SmallPtrSet<BasicBlock *, 8> seen;
    for (auto [value, from] : zip(phi.incoming_values(), phi.blocks()))
      if (seen.insert(from).second)
        pairs.append({id(value), id(from)});
    add(spv::OpPhi, module.type(phi.getType()), pairs, id(&phi));
  }

  /// Must come right before the instruction that stands for `instruction`.
  void annotate(Instruction &instruction) {
    Words place;
    if (const DILocation *location = instruction.getDebugLoc())
      place = {module.string(location->getFilename()), location->getLine(), location->getColumn()};
    if (place != line)
      code.add(place.empty() ? spv::OpNoLine : spv::OpLine, line = place);
    if (uint32_t flags = packFlags(instruction))
      module.note(code, Note::Flags, {module.number(flags)});
    // Their alignments are attributes of the call.
    if (auto *access = dyn_cast<MemIntrinsic>(&instruction))
      module.noteAttributes(code, access->getAttributes());
    SmallVector<std::pair<unsigned, MDNode *>> attachments;
    instruction.getAllMetadataOtherThanDebugLoc(attachments);
    module.noteMetadata(code, attachments);
  }

  void writeTerminator(Instruction &instruction) {
    Words operands;
    spv::Op op = spv::OpUnreachable;
    if (auto *branch = dyn_cast<BranchInst>(&instruction)) {
      op = branch->isConditional() ? spv::OpBranchConditional : spv::OpBranch;
      if (branch->isConditional())
        operands.push_back(id(branch->getCondition()));
      for (BasicBlock *target : successors(&instruction))
        operands.push_back(id(target));
    } else if (auto *choice = dyn_cast<SwitchInst>(&instruction)) {
      op = spv::OpSwitch;
      operands = {id(choice->getCondition()), id(choice->getDefaultDest())};
      for (auto &option : choice->cases()) {
        operands.push_back(Lo_32(option.getCaseValue()->getZExtValue()));
        if (option.getCaseValue()->getBitWidth() == 64)
          operands.push_back(Hi_32(option.getCaseValue()->getZExtValue()));
        operands.push_back(id(option.getCaseSuccessor()));
      }
    } else if (auto *exit = dyn_cast<ReturnInst>(&instruction)) {
      op = exit->getReturnValue() ? spv::OpReturnValue : spv::OpReturn;
      if (exit->getReturnValue())
        operands = {id(exit->getReturnValue())};
    } else if (!isa<UnreachableInst>(instruction)) {
      throw Unsupported(std::string("the instruction ") + instruction.getOpcodeName());
    }
    annotate(instruction);
    code.add(op, operands);
  }

  template <class Access> static Words memoryOperands(const Access &access) {
    return {spv::MemoryAccessAlignedMask | (access.isVolatile() ? uint32_t{spv::MemoryAccessVolatileMask} : 0),
            static_cast<uint32_t>(access.getAlign().value())};
  }

  void writeAccessChain(GetElementPtrInst &address) {
    Words operands{typedPointer(address.getPointerOperand(), address.getSourceElementType())};
    for (Value *index : address.indices())
      operands.push_back(id(index));
    annotate(address);
    Id chain = add(address.isInBounds() ? spv::OpInBoundsPtrAccessChain : spv::OpPtrAccessChain,
                   pointerTo(address.getResultElementType(), &address), operands);
    add(spv::OpBitcast, module.type(address.getType()), {chain}, id(&address));
  }

  Words callOperands(CallInst &call) {
    Function *callee = call.getCalledFunction();
    if (!callee || callee->isVarArg())
      throw Unsupported("an indirect or variadic call, or inline assembly");
    Words operands{id(callee)};
    for (auto [parameter, argument] : zip(callee->args(), call.args()))
      operands.push_back(parameter.hasByValAttr() ? typedPointer(argument, parameter.getParamByValType())
                                                  : id(argument));
    return operands;
  }

  void writeInstruction(Instruction &instruction) {
    if (auto *address = dyn_cast<GetElementPtrInst>(&instruction); address && isAccessChain(*address))
      return writeAccessChain(*address);
    if (auto *store = dyn_cast<StoreInst>(&instruction); store && !store->isAtomic()) {
      Value *value = store->getValueOperand();
      Words operands{typedPointer(store->getPointerOperand(), value->getType()), id(value)};
      operands.append(memoryOperands(*store));
      annotate(instruction);
      return code.add(spv::OpStore, operands);
    }

    spv::Op op = nativeOpcode(instruction);
    Words operands;
    if (auto *load = dyn_cast<LoadInst>(&instruction); load && !load->isAtomic()) {
      op = spv::OpLoad;
      operands = {typedPointer(load->getPointerOperand(), load->getType())};
      operands.append(memoryOperands(*load));
    } else if (auto *call = dyn_cast<CallInst>(&instruction)) {
      op = spv::OpFunctionCall;
      operands = callOperands(*call);
    } else if (auto *extract = dyn_cast<ExtractValueInst>(&instruction)) {
      op = spv::OpCompositeExtract;
      operands = {id(extract->getAggregateOperand())};
      append_range(operands, extract->getIndices());
    } else if (auto *insert = dyn_cast<InsertValueInst>(&instruction)) {
      op = spv::OpCompositeInsert;
      operands = {id(insert->getInsertedValueOperand()), id(insert->getAggregateOperand())};
      append_range(operands, insert->getIndices());
    } else {
      if (op == spv::OpNop) {
        op = spv::OpFunctionCall;
        operands = {module.import(instruction)};
      }
      for (Value *operand : instruction.operands())
        operands.push_back(id(operand));
    }
    annotate(instruction);
    add(op, module.type(instruction.getType()), operands, id(&instruction));
  }

  ModuleWriter &module;
  Function &function;
  Section &code;
  DenseMap<Value *, Id> locals;
  Words line;
};

} // namespace

Bytes storeSpirv(Module &module) {
  for (Function &function : module)
    if (!function.empty())
      removeUnreachableBlocks(function);
  // Twice, because each of the two can leave work for the other.
  for (int round = 0; round < 2; ++round) {
    for (Function &function : module)
      for (Instruction &instruction : make_early_inc_range(instructions(function)))
        normalize(instruction);
    expandConstantExpressions(module);
  }
  ModuleWriter writer(module.getContext());
  for (Function &function : module)
    if (!function.empty() || !function.use_empty())
      FunctionWriter(writer, function).write();
  return writer.finish();
}

} // namespace chip
