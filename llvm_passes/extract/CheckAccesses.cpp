// CHIP_SANITIZE=memory. A thread whose access would be illegal reports it and ends.
#include "chip/builtins.h"
#include "extract/KernelForm.h"
#include "extract/MarkVariables.h"
#include "image/DeviceAbi.h"
#include "support/Builtins.h"
#include "support/Library.h"
#include "support/Optimize.h"
#include "support/Rewrite.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace chip {
namespace {

/// On the program's own accesses, with the file's id and the line.
constexpr const char *sourceMark = "chip.source";

struct Access {
  Value *pointer, *bytes;
  bool writes;
};

SmallVector<Access, 2> accessesOf(Instruction &instruction) {
  auto access = [&](unsigned operand, Type *type, bool writes) -> SmallVector<Access, 2> {
    uint64_t bytes = instruction.getDataLayout().getTypeStoreSize(type);
    return {{instruction.getOperand(operand), ConstantInt::get(Type::getInt64Ty(type->getContext()), bytes), writes}};
  };
  if (isa<LoadInst, StoreInst>(instruction))
    return access(isa<StoreInst>(instruction), getLoadStoreType(&instruction), isa<StoreInst>(instruction));
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return access(0, instruction.getOperand(1)->getType(), true);
  SmallVector<Access, 2> accesses;
  if (auto *transfer = dyn_cast<MemTransferInst>(&instruction))
    accesses.push_back({transfer->getRawSource(), transfer->getLength(), false});
  if (auto *fill = dyn_cast<MemIntrinsic>(&instruction))
    accesses.push_back({fill->getRawDest(), fill->getLength(), true});
  return accesses;
}

class Checker : IRBuilder<> {
public:
  Checker(Function &function, bool usesHeap)
      : IRBuilder(function.getContext()), function(function), usesHeap(usesHeap) {}

  void check(Instruction &instruction, const Access &access) {
    SetInsertPoint(&instruction);
    Value *object = getUnderlyingObject(access.pointer, 0), *bytes = CreateZExt(access.bytes, getInt64Ty());
    auto *argument = dyn_cast<Argument>(object);
    if (isa<AllocaInst>(object) || (argument && argument->hasByValAttr()))
      return;
    auto *variable = dyn_cast<GlobalVariable>(object);
    std::optional<VariablePlace> place = markedVariable(*object);
    Value *address = integer(access.pointer), *legal;
    // A report has the size of the access in its low half, and that of a variable in the other.
    Value *size = CreateBinaryIntrinsic(Intrinsic::umin, bytes, getInt64(UINT32_MAX));
    unsigned kind = access.writes ? abi::Report::IllegalWrite : abi::Report::IllegalRead;
    if (variable)
      kind = access.writes ? abi::Report::IllegalSharedWrite : abi::Report::IllegalSharedRead;
    if (variable || place) {
      address = CreateSub(CreateSub(address, integer(object)), getInt64(place ? place->offset : 0));
      Value *room = place ? getInt64(place->size) : sizeOf(*variable);
      legal = fits(address, bytes, room);
      size = CreateOr(size, CreateShl(room, 32));
    } else {
      legal = isLegalAnywhere(access.pointer, address, bytes);
    }
    MDNode *source = instruction.getMetadata(sourceMark);
    legal = CreateOr(legal, CreateIsNull(bytes));
    reportUnless(legal, {getInt32(kind), address, size, mdconst::extract<ConstantInt>(source->getOperand(0)),
                         mdconst::extract<ConstantInt>(source->getOperand(1))});
  }

private:
  Value *flat(Value *pointer) { return CreateAddrSpaceCast(pointer, getPtrTy()); }
  Value *integer(Value *pointer) { return CreatePtrToInt(flat(pointer), getInt64Ty()); }

  Value *fits(Value *offset, Value *bytes, Value *room) {
    return CreateAnd(CreateICmpULT(offset, room), CreateICmpULE(bytes, CreateSub(room, offset)));
  }

  Value *sizeOf(GlobalVariable &variable) {
    if (variable.getName() == "__chip_dynamic_shared")
      return CreateZExt(createCall(*this, "__chip_dynamic_shared_bytes", getInt32Ty()), getInt64Ty());
    return getInt64(function.getDataLayout().getTypeAllocSize(variable.getValueType()));
  }

  Value *isLegalAnywhere(Value *pointer, Value *address, Value *bytes) {
    Value *space = createCall(*this, "__chip_space_of", getInt32Ty(), {flat(pointer)});
    Value *legal = CreateIsNotNull(createCall(*this, "__chip_is_allocated", getInt32Ty(), {address, bytes}));
    // In every kernel, this would more than double the code.
    if (usesHeap) {
      Value *last = CreateAdd(address, CreateSub(bytes, getInt64(1)));
      legal = CreateAnd(legal, CreateIsNull(createCall(*this, "__chip_is_free_heap", getInt32Ty(), {last})));
    }
    Value *inShared = getFalse();
    for (GlobalVariable &variable : function.getParent()->globals())
      if (variable.getAddressSpace() == SharedSpace)
        inShared = CreateOr(fits(CreateSub(address, integer(&variable)), bytes, sizeOf(variable)), inShared);
    legal = CreateSelect(CreateICmpEQ(space, getInt32(__CHIP_SPACE_SHARED)), inShared, legal);
    return CreateOr(CreateICmpEQ(space, getInt32(__CHIP_SPACE_LOCAL)), legal);
  }

  /// All of a function's checks share one call.
  void reportUnless(Value *legal, ArrayRef<Value *> arguments) {
    BasicBlock *before = GetInsertBlock(), *rest = before->splitBasicBlock(GetInsertPoint());
    if (!report) {
      SetInsertPoint(BasicBlock::Create(getContext(), "illegal", &function));
      SmallVector<Value *> phis;
      for (Value *argument : arguments)
        phis.push_back(CreatePHI(argument->getType(), 2));
      report = createCall(*this, "__chip_report", getVoidTy(), phis);
      CreateUnreachable();
    }
    before->getTerminator()->eraseFromParent();
    BranchInst::Create(rest, report->getParent(), legal, before);
    for (auto [phi, argument] : zip(report->args(), arguments))
      cast<PHINode>(phi)->addIncoming(argument, before);
  }

  Function &function;
  bool usesHeap;
  CallInst *report = nullptr;
};

} // namespace

void markAccesses(Module &module, Target &target) {
  if (!target.variant.checkMemory)
    return;
  IRBuilder<> builder(module.getContext());
  for (Instruction *instruction : instructionsOf(module)) {
    if (accessesOf(*instruction).empty())
      continue;
    const DILocation *place = instruction->getDebugLoc();
    std::string file = place ? place->getFilename().str() : "";
    if (place && !is_contained(target.sourceFiles, file))
      target.sourceFiles.push_back(file);
    instruction->setMetadata(
        sourceMark,
        MDNode::get(module.getContext(), {ConstantAsMetadata::get(builder.getInt64(sourceFileId(file))),
                                          ConstantAsMetadata::get(builder.getInt32(place ? place->getLine() : 0))}));
  }
}

void checkAccesses(Module &module, Target &target) {
  if (!target.variant.checkMemory)
    return;
  runPipeline(module, "function(sroa)");
  for (Function &function : module) {
    Checker checker(function, target.kernel.usesHeap);
    for (Instruction *instruction : SmallVector<Instruction *>(make_pointer_range(instructions(function))))
      if (instruction->getMetadata(sourceMark))
        for (const Access &access : accessesOf(*instruction))
          checker.check(*instruction, access);
  }
  // An address that is out of bounds must stay a number until it has been checked.
  for (GetElementPtrInst *address : instructionsOf<GetElementPtrInst>(module))
    address->dropPoisonGeneratingFlags();
  linkLibrary(module, target.libraryFolder + "/services.bc");
  inlineFunctions(module, target);
}

} // namespace chip
