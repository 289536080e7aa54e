// The standard library and __builtin_* reach math as C library calls and intrinsics. What is not a basic operation
// becomes a call of __chip_NAME.
#include "lower/Passes.h"
#include "support/Builtins.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace chip {
namespace {

bool isMathFunction(StringRef name) {
  static const StringSet<> names{
#define CHIP_MATH(result, name, parameters, spelling) #name,
#include "chip/device/math_functions.def"
  };
  return names.contains(name);
}

class MathBuilder : public IRBuilder<> {
public:
  explicit MathBuilder(Instruction &instruction)
      : IRBuilder(&instruction), approximate(isa<FPMathOperator>(instruction) && instruction.hasApproxFunc()) {}

  /// `name` is that of the double function. Returns null for what is no math function.
  Value *lower(StringRef name, Type *result, SmallVector<Value *> arguments) {
    Value *x = arguments[0];
    if (name == "lrint" || name == "llrint" || name == "lround" || name == "llround")
      return CreateIntrinsic(result, Intrinsic::fptosi_sat,
                             CreateUnaryIntrinsic(name.ends_with("rint") ? Intrinsic::rint : Intrinsic::round, x));
    if (name == "powi")
      return lower("pow", result, {x, CreateSIToFP(arguments[1], result)});
    if (name == "pow" && PatternMatch::match(arguments[1], PatternMatch::m_SpecificFP(2)))
      return CreateFMul(x, x);
    if (name == "nexttoward")
      return nextToward(x, arguments[1]);
    if (name == "scalbln") {
      Value *low = CreateBinaryIntrinsic(Intrinsic::smax, arguments[1], getInt64(-9999));
      return lower("scalbn", result,
                   {x, CreateTrunc(CreateBinaryIntrinsic(Intrinsic::smin, low, getInt64(9999)), getInt32Ty())});
    }
    if (name == "frexp" && result->isStructTy())
      return split(x, result);
    return isMathFunction(name) ? call(name, result, arguments) : nullptr;
  }

private:
  Value *call(StringRef base, Type *result, SmallVector<Value *> arguments) {
    for (Value *&argument : arguments)
      if (argument->getType()->is16bitFPTy())
        argument = CreateFPExt(argument, getFloatTy());
    bool single = any_of(arguments, [](Value *argument) { return argument->getType()->isFloatTy(); });
    std::string name = (base + (single ? "f" : "")).str();
    if (approximate && isMathFunction("fast_" + name))
      name = "fast_" + name;
    CallInst *made = createCall(*this, "__chip_" + name, result->is16bitFPTy() ? getFloatTy() : result, arguments);
    Function *function = made->getCalledFunction();
    function->setDoesNotAccessMemory();
    function->setDoesNotThrow();
    function->setWillReturn();
    return result->is16bitFPTy() ? CreateFPTrunc(made, result) : made;
  }

  Value *nextToward(Value *x, Value *toward) {
    Type *type = x->getType();
    Value *wide = CreateFPCast(x, toward->getType());
    Value *limit =
        CreateSelect(CreateFCmpOGT(toward, wide), ConstantFP::getInfinity(type), ConstantFP::getInfinity(type, true));
    return call("nextafter", type, {x, CreateSelect(CreateFCmpUEQ(toward, wide), CreateFPCast(toward, type), limit)});
  }

  Value *split(Value *x, Type *pair) {
    Value *exponent = CreateSelect(createIsFPClass(x, fcNormal | fcSubnormal),
                                   CreateAdd(call("ilogb", getInt32Ty(), {x}), getInt32(1)), getInt32(0));
    Value *fraction = call("scalbn", x->getType(), {x, CreateNeg(exponent)});
    return CreateInsertValue(CreateInsertValue(PoisonValue::get(pair), fraction, 0), exponent, 1);
  }

  bool approximate;
};

Value *lowerCall(CallInst &call) {
  Function *callee = call.getCalledFunction();
  if (!callee || !callee->empty() || call.getType()->isVectorTy() ||
      none_of(call.args(), [](Value *argument) { return argument->getType()->isFloatingPointTy(); }))
    return nullptr;
  StringRef name = callee->getName();
  if (name.consume_front("llvm."))
    name = name.split('.').first;
  name.consume_front("__chip_");
  MathBuilder builder(call);
  SmallVector<Value *> arguments(call.args());
  bool suffixed = name.ends_with("f") || name.ends_with("l");
  if (Value *value = suffixed ? builder.lower(name.drop_back(), call.getType(), arguments) : nullptr)
    return value;
  // The other names of the table, such as fadd_rd, are complete as they are.
  return name.contains('_') ? nullptr : builder.lower(name, call.getType(), arguments);
}

} // namespace

void lowerMathCalls(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      Value *replacement = nullptr;
      if (auto *call = dyn_cast<CallInst>(&instruction))
        replacement = lowerCall(*call);
      else if (instruction.getOpcode() == Instruction::FRem && !instruction.getType()->isVectorTy())
        replacement =
            MathBuilder(instruction).lower("fmod", instruction.getType(), SmallVector<Value *>(instruction.operands()));
      if (replacement) {
        instruction.replaceAllUsesWith(replacement);
        instruction.eraseFromParent();
      }
    }
}

} // namespace chip
