#include "lower/Passes.h"
#include "support/Builtins.h"
#include "support/Constants.h"
#include "support/Target.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace chip {
namespace {

using Offsets = MapVector<GlobalVariable *, uint64_t>;

/// Turns one variable's initial value into bytes and relocations.
struct InitialValue {
  const Offsets &offsets;
  GlobalVariable &variable;
  Segment &segment;
  const DataLayout &layout = variable.getDataLayout();
  Bytes bytes;

  void put(uint64_t at, StringRef data) {
    bytes.resize(std::max(bytes.size(), at + data.size()));
    copy(data, bytes.begin() + at);
  }

  void put(uint64_t at, const APInt &bits) {
    put(at, StringRef(reinterpret_cast<const char *>(bits.getRawData()), divideCeil(bits.getBitWidth(), 8)));
  }

  void put(uint64_t at, Constant *value) {
    Type *type = value->getType();
    auto *expression = dyn_cast<ConstantExpr>(value);
    if (value->isNullValue() || isa<UndefValue>(value))
      return;
    if (auto *integer = dyn_cast<ConstantInt>(value))
      return put(at, integer->getValue());
    if (auto *real = dyn_cast<ConstantFP>(value))
      return put(at, real->getValue().bitcastToAPInt());
    if (auto *data = dyn_cast<ConstantDataSequential>(value))
      return put(at, data->getRawDataValues());
    if (expression && expression->isCast() && layout.getTypeAllocSize(type) == sizeof(uint64_t))
      return put(at, expression->getOperand(0));
    if (!isa<ConstantAggregate>(value))
      return relocate(at, value);
    for (Use &part : value->operands()) {
      unsigned index = part.getOperandNo();
      put(at + (type->isStructTy() ? layout.getStructLayout(cast<StructType>(type))->getElementOffset(index)
                                   : index * layout.getTypeAllocSize(part->getType())),
          cast<Constant>(part));
    }
  }

  void relocate(uint64_t at, Constant *address) {
    APInt offset(64, 0);
    Value *base =
        address->getType()->isPointerTy() ? address->stripAndAccumulateConstantOffsets(layout, offset, true) : nullptr;
    const auto *target = offsets.find(dyn_cast_or_null<GlobalVariable>(base));
    if (target == offsets.end())
      throw std::runtime_error("the initial value of '" + demangle(variable.getName()) +
                               "' holds an address that is not of a device variable defined here");
    segment.relocations.push_back({offsets.lookup(&variable) + at, target->second + offset.getSExtValue()});
  }
};

void markConstantLoads(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (auto *load = dyn_cast<LoadInst>(&instruction); load && load->isSimple()) {
      SmallVector<const Value *> objects;
      getUnderlyingObjects(load->getPointerOperand(), objects);
      if (all_of(objects, [](const Value *object) {
            return isa<GlobalVariable>(object) && cast<GlobalVariable>(object)->isConstant();
          }))
        load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load->getContext(), {}));
    }
}

void addressFromSegment(Function &function, const Offsets &offsets) {
  IRBuilder<> builder(&*function.front().getFirstNonPHIOrDbgOrAlloca());
  CallInst *segment = nullptr;
  DenseMap<GlobalVariable *, Value *> addresses;
  for (Instruction &instruction : instructions(function))
    for (Use &operand : instruction.operands()) {
      const auto *found = offsets.find(dyn_cast<GlobalVariable>(operand));
      if (found == offsets.end())
        continue;
      if (!segment) {
        segment = createCall(builder, "__chip_segment", builder.getPtrTy());
        Function *builtin = segment->getCalledFunction();
        builtin->setDoesNotAccessMemory();
        for (Attribute::AttrKind kind : {Attribute::NoUnwind, Attribute::WillReturn, Attribute::Speculatable})
          builtin->addFnAttr(kind);
      }
      Value *&address = addresses[found->first];
      if (!address)
        address = builder.CreateInBoundsPtrAdd(segment, builder.getInt64(found->second));
      operand = address;
    }
}

} // namespace

void layOutSegment(Module &module, Lowering &lowering) {
  const DataLayout &layout = module.getDataLayout();
  Segment &segment = lowering.manifest.segment;
  Offsets offsets;
  for (GlobalVariable &variable : module.globals()) {
    if (variable.getAddressSpace() == SharedSpace || variable.isDeclaration())
      continue;
    Align alignment = layout.getPreferredAlign(&variable);
    uint64_t offset = alignTo(segment.size, alignment), size = layout.getTypeAllocSize(variable.getValueType());
    offsets[&variable] = offset;
    segment.size = offset + std::max<uint64_t>(size, 1);
    segment.alignment = std::max(segment.alignment, alignment.value());
    if (!variable.hasLocalLinkage())
      lowering.manifest.variables.push_back({variable.getName().str(), offset, size});
  }
  for (auto [variable, offset] : offsets) {
    InitialValue value{offsets, *variable, segment};
    value.put(0, variable->getInitializer());
    if (!value.bytes.empty())
      segment.initializers.push_back({offset, std::move(value.bytes)});
  }

  expandConstantExpressions(module);
  for (Function &function : module)
    if (!function.empty()) {
      markConstantLoads(function);
      addressFromSegment(function, offsets);
    }
  for (GlobalVariable *variable : make_first_range(offsets))
    variable->dropAllReferences();
  for (GlobalVariable *variable : make_first_range(offsets)) {
    variable->removeDeadConstantUsers();
    variable->eraseFromParent();
  }
}

} // namespace chip
