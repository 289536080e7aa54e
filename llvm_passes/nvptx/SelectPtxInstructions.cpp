#include "nvptx/Ptx.h"
#include "support/Builtins.h"
#include "support/LaunchInfo.h"
#include "support/Rewrite.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace chip {
namespace {

/// PTX's conversions saturate.
Value *convert(IRBuilder<> &builder, IntrinsicInst &call) {
  Value *source = call.getArgOperand(0);
  Type *from = source->getType(), *to = call.getType();
  if (!(from->isFloatTy() || from->isDoubleTy()) || !(to->isIntegerTy(32) || to->isIntegerTy(64)))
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

Value *select(IRBuilder<> &builder, Instruction &instruction) {
  if (auto *call = dyn_cast<IntrinsicInst>(&instruction)) {
    Intrinsic::ID id = call->getIntrinsicID();
    if (id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat)
      return convert(builder, *call);
  }
  return nullptr;
}

} // namespace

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
    CallInst *quotient = builder.CreateCall(
        InlineAsm::get(FunctionType::get(type, {type, type}, false),
                       flushes ? "div.approx.ftz.f32 $0, $1, $2;" : "div.full.f32 $0, $1, $2;", "=f,f,f", false),
        {first, instruction.getOperand(1)});
    quotient->setDoesNotAccessMemory();
    quotient->setDoesNotThrow();
    quotient->addFnAttr(Attribute::WillReturn);
    return quotient;
  });
}

void selectPtxInstructions(Module &module, Target &) { rewrite<Instruction>(module, select); }

} // namespace chip
