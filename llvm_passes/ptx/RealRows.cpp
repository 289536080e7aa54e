// Floating-point arithmetic.
#include "ptx/Instructions.h"
#include "ptx/Real.h"

using namespace llvm;

namespace chip::ptx {
namespace {

void mapReals(Operation &op, unsigned count, function_ref<Value *(Values)> function) {
  Finish finish(op);
  op.map(count, [&](Values sources) {
    SmallVector<Value *> reals;
    for (Value *bits : sources)
      reals.push_back(toReal(op, bits, op.type(), finish.flushes));
    return finish.apply(op, fromNumber(op, function(reals), op.type()), op.type());
  });
}

/// One of add, mul, div, sqrt and fma.
Value *basic(Operation &op, StringRef name, Values v, std::optional<rounding> mode) {
  Type *type = v[0]->getType();
  if (mode && mode != __chip::round_rn) {
    op.require(op.type().bits > 16);
    bool single = type->isFloatTy();
    std::string function = name == "fma" ? (single ? "fmaf" : "fma") : (single ? "f" : "d") + name.str();
    return op.callPure("__chip_" + function + "_r" + Twine("nzud"[*mode]), type, v);
  }
  if (name == "add" || name == "mul") {
    Value *result = name == "add" ? op.CreateFAdd(v[0], v[1]) : op.CreateFMul(v[0], v[1]);
    // Without a rounding modifier, the assembler may fuse these.
    if (auto *instruction = dyn_cast<Instruction>(result); instruction && !mode && op.type().bits > 16)
      instruction->setHasAllowContract(true);
    return result;
  }
  if (name == "div")
    return op.CreateFDiv(v[0], v[1]);
  if (name == "sqrt")
    return op.CreateUnaryIntrinsic(Intrinsic::sqrt, v[0]);
  if (op.type().kind == Scalar::BFloat)
    return op.call("__chip_ptx_fma_to_odd", type, v);
  Type *own = op.type().bits == 16 ? op.getHalfTy() : type;
  return op.CreateFPExt(
      op.CreateIntrinsic(own, Intrinsic::fma,
                         {op.CreateFPTrunc(v[0], own), op.CreateFPTrunc(v[1], own), op.CreateFPTrunc(v[2], own)}),
      type);
}

template <unsigned Sources> void arithmetic(Operation &op) {
  std::optional<rounding> mode = takeRounding(op);
  bool approximate = is_contained({"div", "rcp", "sqrt"}, op.name) && op.takeOneOf({"approx", "full"}) == "approx";
  if (approximate && op.type().bits == 32) {
    FastMathFlags flags;
    flags.setApproxFunc();
    op.setFastMathFlags(flags);
  }
  mapReals(op, Sources, [&](Values v) {
    if (op.name == "sub")
      return basic(op, "add", {v[0], op.CreateFNeg(v[1])}, mode);
    if (op.name == "rcp")
      return basic(op, "div", {ConstantFP::get(v[0]->getType(), 1), v[0]}, mode);
    return basic(op, op.name == "mad" ? "fma" : op.name, v, mode);
  });
}

void approximation(Operation &op) {
  op.require(op.take("approx"));
  std::string function = op.name == "ex2"                       ? "exp2"
                         : op.name == "lg2"                     ? "fast_log2"
                         : op.name == "sin" || op.name == "cos" ? "fast_" + op.name.str()
                                                                : op.name.str();
  mapReals(op, 1, [&](Values v) {
    return op.callPure("__chip_" + function + (op.type().bits < 64 ? "f" : ""), v[0]->getType(), v);
  });
}

void changeSign(Operation &op) {
  bool flushes = op.take("ftz");
  APInt sign = APInt::getSignMask(op.type().bits);
  op.map(1, [&](Values v) {
    Value *bits = flushes ? flush(op, v[0], op.type()) : v[0];
    return op.name == "neg" ? op.CreateXor(bits, sign) : op.CreateAnd(bits, ~sign);
  });
}

void minOrMax(Operation &op) {
  bool keepsNan = op.take("NaN"), greater = op.name == "max";
  mapReals(op, 2, [&](Values v) {
    Value *result = op.CreateBinaryIntrinsic(greater ? Intrinsic::maxnum : Intrinsic::minnum, v[0], v[1]);
    // Negative zero is the lesser one.
    Value *zero = op.CreateBinOp(greater ? Instruction::And : Instruction::Or, toBits(op, v[0]), toBits(op, v[1]));
    result = op.CreateSelect(op.CreateFCmpOEQ(v[0], v[1]), fromBits(op, zero, result->getType()), result);
    return keepsNan ? op.CreateSelect(op.CreateFCmpUNO(v[0], v[1]), ConstantFP::getNaN(result->getType()), result)
                    : result;
  });
}

void copySign(Operation &op) {
  mapReals(op, 2, [&](Values v) { return op.CreateBinaryIntrinsic(Intrinsic::copysign, v[1], v[0]); });
}

void testClass(Operation &op) {
  const FPClassTest classes[] = {fcFinite, fcInf, ~fcNan, fcNan, fcNormal | fcZero, fcSubnormal};
  unsigned chosen = op.choose({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  op.write(op.createIsFPClass(toReal(op, op.read(1), op.type()), classes[chosen]));
}

constexpr Row rows[] = {
    {"add", Reals, 3, arithmetic<2>},
    {"sub", Reals, 3, arithmetic<2>},
    {"mul", Reals, 3, arithmetic<2>},
    {"fma", Reals, 4, arithmetic<3>},
    {"mad", Wide, 4, arithmetic<3>},
    {"div", Wide, 3, arithmetic<2>},
    {"rcp", Wide, 2, arithmetic<1>},
    {"sqrt", Wide, 2, arithmetic<1>},
    {"rsqrt", Wide, 2, approximation},
    {"sin", Single, 2, approximation},
    {"cos", Single, 2, approximation},
    {"lg2", Single, 2, approximation},
    {"ex2", Single | Narrow, 2, approximation},
    {"tanh", Single | Narrow, 2, approximation},
    {"abs", Reals, 2, changeSign},
    {"neg", Reals, 2, changeSign},
    {"min", Reals, 3, minOrMax},
    {"max", Reals, 3, minOrMax},
    {"copysign", Wide, 3, copySign},
    {"testp", Wide, 2, testClass},
};

} // namespace

ArrayRef<Row> realRows() { return rows; }

} // namespace chip::ptx
