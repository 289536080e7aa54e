#include "nvptx/Passes.h"
#include "support/Builtins.h"
#include "support/LaunchInfo.h"
#include "support/Optimize.h"
#include "support/Rewrite.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace chip {
namespace {

char registerClassOf(Type *type) {
  if (type->isFloatTy() || type->isDoubleTy())
    return type->isFloatTy() ? 'f' : 'd';
  switch (type->getScalarSizeInBits()) {
  case 1: return 'b';
  case 16: return 'h';
  case 32: return 'r';
  default: return 'l';
  }
}

bool isWord(Value *value) { return value->getType()->isIntegerTy(32) || value->getType()->isIntegerTy(64); }
std::string bitsOf(Value *value) { return std::to_string(value->getType()->getScalarSizeInBits()); }

/// PTX's conversions saturate.
Value *convert(IRBuilder<> &builder, IntrinsicInst &call) {
  Value *source = call.getArgOperand(0);
  Type *from = source->getType(), *to = call.getType();
  if (!(from->isFloatTy() || from->isDoubleTy()) || !isWord(&call))
    return nullptr;
  const char *rounding = "rz";
  if (auto *rounded = dyn_cast<IntrinsicInst>(source)) {
    Intrinsic::ID id = rounded->getIntrinsicID();
    if (is_contained({Intrinsic::floor, Intrinsic::ceil, Intrinsic::rint}, id)) {
      rounding = id == Intrinsic::floor ? "rm" : id == Intrinsic::ceil ? "rp" : "rn";
      source = rounded->getArgOperand(0);
    }
  }
  std::string name = std::string("llvm.nvvm.") + (from->isFloatTy() ? "f2" : "d2") +
                     (call.getIntrinsicID() == Intrinsic::fptoui_sat ? "u" : "") + (to->isIntegerTy(32) ? "i." : "ll.");
  return createCall(builder, name + rounding, to, {source});
}

Value *selectIntrinsic(IRBuilder<> &builder, IntrinsicInst &call) {
  Type *type = call.getType();
  bool isReal = type->isFloatTy() || type->isDoubleTy();
  auto argument = [&](unsigned index) { return call.getArgOperand(index); };
  switch (Intrinsic::ID id = call.getIntrinsicID()) {
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat: return convert(builder, call);
  case Intrinsic::copysign:
    return isReal ? createInstruction(builder, "copysign.f" + bitsOf(&call) + " $0, $2, $1;", type,
                                      {argument(0), argument(1)})
                  : nullptr;
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return type->isIntegerTy(32) ? createInstruction(builder,
                                                     id == Intrinsic::fshl ? "shf.l.wrap.b32 $0, $2, $1, $3;"
                                                                           : "shf.r.wrap.b32 $0, $2, $1, $3;",
                                                     type, {argument(0), argument(1), argument(2)})
                                 : nullptr;
  default: return nullptr;
  }
}

/// PTX's shifts give zero for a long distance by themselves.
Value *selectShift(IRBuilder<> &builder, SelectInst &select) {
  ICmpInst::Predicate relation{};
  Value *distance = nullptr, *shifted = select.getTrueValue(), *other = select.getFalseValue(), *value = nullptr;
  uint64_t limit = 0, width = select.getType()->getScalarSizeInBits();
  if (!isWord(&select) || !match(select.getCondition(), m_ICmp(relation, m_Value(distance), m_ConstantInt(limit))))
    return nullptr;
  if (relation == ICmpInst::ICMP_UGT && limit == width - 1)
    std::swap(shifted, other);
  else if (relation != ICmpInst::ICMP_ULT || limit != width)
    return nullptr;
  if (!match(other, m_Zero()) || !match(shifted, m_LogicalShift(m_Value(value), m_ZExtOrSelf(m_Specific(distance)))))
    return nullptr;
  if (distance->getType()->isIntegerTy(64))
    match(distance, m_ZExtOrSExt(m_Value(distance)));
  if (!distance->getType()->isIntegerTy(32))
    return nullptr;
  const char *name = cast<Operator>(shifted)->getOpcode() == Instruction::Shl ? "shl.b" : "shr.u";
  return createInstruction(builder, name + bitsOf(value) + " $0, $1, $2;", value->getType(), {value, distance});
}

/// Whether `bit`, which is 0 or 1, is set; null unless it was moved down from a word.
Value *testBit(IRBuilder<> &builder, Value *bit) {
  Value *word = nullptr;
  uint64_t place = 0;
  if (!bit->getType()->isIntegerTy(32) ||
      !match(bit, m_And(m_CombineOr(m_LShr(m_Value(word), m_ConstantInt(place)), m_Value(word)), m_One())) ||
      place >= 32)
    return nullptr;
  return createInstruction(builder, "{ .reg .b32 t; and.b32 t, $1, $2; setp.ne.u32 $0, t, 0; }", builder.getInt1Ty(),
                           {word, builder.getInt32(1u << place)});
}

/// LLVM moves a bit down to test it, and makes masks from it by arithmetic. A GPU tests eight bits of a word at once.
Value *selectBitTest(IRBuilder<> &builder, Instruction &instruction) {
  Value *bit = nullptr, *other = nullptr;
  if (match(&instruction, m_SpecificICmp(ICmpInst::ICMP_NE, m_Value(bit), m_Zero())))
    return testBit(builder, bit);
  if (!match(&instruction, m_c_Xor(m_Value(other), m_Add(m_Value(bit), m_AllOnes()))))
    return nullptr;
  Value *isSet = testBit(builder, bit);
  return isSet ? createInstruction(builder, "{ .reg .b32 t; mov.b32 t, $1; @!$2 not.b32 t, t; mov.b32 $0, t; }",
                                   other->getType(), {other, isSet})
               : nullptr;
}

Value *select(IRBuilder<> &builder, Instruction &instruction) {
  if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return selectIntrinsic(builder, *call);
  if (auto *choice = dyn_cast<SelectInst>(&instruction))
    return selectShift(builder, *choice);
  return selectBitTest(builder, instruction);
}

} // namespace

Value *createInstruction(IRBuilderBase &builder, StringRef text, Type *result, ArrayRef<Value *> operands) {
  std::string constraints{'=', registerClassOf(result)};
  SmallVector<Type *> types;
  for (Value *operand : operands)
    constraints += {',', registerClassOf(types.emplace_back(operand->getType()))};
  CallInst *call =
      builder.CreateCall(InlineAsm::get(FunctionType::get(result, types, false), text, constraints, false), operands);
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

bool flushesDenormals(Module &module) {
  return entryPoint(module).getDenormalMode(APFloat::IEEEsingle()).outputsAreZero();
}

void selectApproximations(Module &module, Target &) {
  bool flushes = flushesDenormals(module);
  rewrite<Instruction>(module, [&](IRBuilder<> &builder, Instruction &instruction) -> Value * {
    Type *type = instruction.getType();
    if (!type->isFloatTy() || !isa<FPMathOperator>(instruction) || !instruction.hasApproxFunc())
      return nullptr;
    Value *first = instruction.getOperand(0);
    if (calleeName(&instruction) == "llvm.sqrt.f32")
      return createCall(builder, flushes ? "llvm.nvvm.sqrt.approx.ftz.f" : "llvm.nvvm.sqrt.approx.f", type, {first});
    if (instruction.getOpcode() != Instruction::FDiv)
      return nullptr;
    return createInstruction(builder, flushes ? "div.approx.ftz.f32 $0, $1, $2;" : "div.full.f32 $0, $1, $2;", type,
                             {first, instruction.getOperand(1)});
  });
}

void selectPtxInstructions(Module &module, Target &) {
  if (rewrite<Instruction>(module, select))
    runPipeline(module, "function(early-cse,dce)");
}

} // namespace chip
