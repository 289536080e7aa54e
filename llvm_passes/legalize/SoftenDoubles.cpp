#include "legalize/Legalize.h"
#include "support/Builtins.h"
#include "support/Library.h"
#include "support/Optimize.h"
#include "support/Rewrite.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace chip {
namespace {

constexpr StringLiteral prefix = "__chip_soft_";
constexpr uint64_t signBit = uint64_t{1} << 63;

bool isDouble(Type *type) { return type->getScalarType()->isDoubleTy(); }

class Softener : IRBuilder<> {
public:
  explicit Softener(Instruction &instruction)
      : IRBuilder(&instruction), instruction(instruction), type(instruction.getType()) {}

  Value *soften() {
    if (instruction.getNumOperands() == 0 || (!isDouble(type) && !isDouble(operand(0)->getType())))
      return nullptr;
    switch (instruction.getOpcode()) {
    case Instruction::FNeg: return CreateBitCast(CreateXor(bits(0), signBit), type);
    case Instruction::FAdd: return call("add", type, {bits(0), bits(1)});
    case Instruction::FSub: return call("add", type, {bits(0), CreateXor(bits(1), signBit)});
    case Instruction::FMul: return call("mul", type, {bits(0), bits(1)});
    case Instruction::FDiv: return call("div", type, {bits(0), bits(1)});
    case Instruction::FCmp:
      return CreateIsNotNull(CreateAnd(call("compare", type->getWithNewBitWidth(32), {bits(0), bits(1)}),
                                       cast<FCmpInst>(instruction).getPredicate()));
    case Instruction::FPExt: return call("from_float", type, {operand(0)});
    case Instruction::FPTrunc: return call("to_float", type, {bits(0)});
    case Instruction::SIToFP: return call("from_signed", type, {CreateSExt(operand(0), bitsTypeOf(type))});
    case Instruction::UIToFP: return call("from_unsigned", type, {CreateZExt(operand(0), bitsTypeOf(type))});
    case Instruction::FPToSI: return CreateTrunc(call("to_signed", type->getWithNewBitWidth(64), {bits(0)}), type);
    case Instruction::FPToUI: return CreateTrunc(call("to_unsigned", type->getWithNewBitWidth(64), {bits(0)}), type);
    default: break;
    }
    auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
    return intrinsic && !intrinsic->mayReadOrWriteMemory() ? softenIntrinsic(*intrinsic) : nullptr;
  }

private:
  Value *operand(unsigned index) { return instruction.getOperand(index); }
  Value *bits(unsigned index) { return CreateBitCast(operand(index), bitsTypeOf(operand(index)->getType())); }

  Value *call(StringRef name, Type *result, ArrayRef<Value *> operands) {
    Type *returned = isDouble(result) ? bitsTypeOf(result) : result;
    Value *value = perElement(*this, returned, operands, [&](ArrayRef<Value *> elements) {
      return createCall(*this, (prefix + name).str(), returned->getScalarType(), elements);
    });
    return CreateBitCast(value, result);
  }

  Value *softenIntrinsic(IntrinsicInst &intrinsic) {
    Intrinsic::ID id = intrinsic.getIntrinsicID();
    if (id == Intrinsic::fabs || id == Intrinsic::copysign) {
      Value *size = CreateAnd(bits(0), ~signBit);
      return CreateBitCast(id == Intrinsic::fabs ? size : CreateOr(size, CreateAnd(bits(1), signBit)), type);
    }
    SmallVector<Value *> operands;
    for (unsigned index = 0; index < intrinsic.arg_size(); index++)
      operands.push_back(bits(index));
    return call(Intrinsic::getBaseName(id).rsplit('.').second, type, operands);
  }

  Instruction &instruction;
  Type *type;
};

} // namespace

void softenDoubles(Module &module, Target &target) {
  if (target.capabilities.fp64 || !mentionsType(module, isDouble))
    return;
  expandWideArithmetic(module, target);
  rewrite<Instruction>(module, [](IRBuilder<> &, Instruction &instruction) { return Softener(instruction).soften(); });
  replaceFloats(module, isDouble);

  SmallPtrSet<Function *, 16> own;
  for (Function &function : module)
    own.insert(&function);
  if (!linkLibrary(module, target.libraryFolder + "/softfp.bc"))
    return;
  target.remarks.emplace_back("the device has no fp64, so doubles are computed in software");
  // One copy of each operation keeps the kernel small enough to compile quickly.
  for (Function &function : module)
    if (function.getName().starts_with(prefix)) {
      function.removeFnAttr(Attribute::AlwaysInline);
      function.addFnAttr(Attribute::NoInline);
    } else if (!function.isDeclaration() && !own.contains(&function)) {
      function.removeFnAttr(Attribute::NoInline);
      function.addFnAttr(Attribute::AlwaysInline);
    }
  runPipeline(module, "always-inline,globaldce,function(sroa,early-cse)");
  expandMemoryIntrinsics(module, target);
  expandIntrinsics(module, target);
}

} // namespace chip
