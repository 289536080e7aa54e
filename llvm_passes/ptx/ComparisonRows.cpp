// Comparisons and selections.
#include "ptx/Instructions.h"
#include "ptx/Real.h"

using namespace llvm;

namespace chip::ptx {
namespace {

CmpInst::Predicate takeRelation(Operation &op, Scalar type) {
  // Both lists are in the order of LLVM's predicates.
  if (type.isReal())
    return CmpInst::Predicate(CmpInst::FCMP_OEQ + op.choose({"eq", "gt", "ge", "lt", "le", "ne", "num", "nan", "equ",
                                                             "gtu", "geu", "ltu", "leu", "neu"}));
  auto relation =
      CmpInst::Predicate(CmpInst::ICMP_EQ + op.choose({"eq", "ne", "hi", "hs", "lo", "ls", "gt", "ge", "lt", "le"}));
  return CmpInst::isSigned(relation) && !type.isSigned() ? ICmpInst::getUnsignedPredicate(relation) : relation;
}

/// One truth for each lane, then the opposite of the first; each is combined with the predicate operand, if any.
SmallVector<Value *> compare(Operation &op, Scalar type) {
  op.require(type.kind != Scalar::Predicate);
  CmpInst::Predicate relation = takeRelation(op, type);
  bool flushes = op.take("ftz");
  SmallVector<Value *> truths;
  for (unsigned index = 0; index < type.lanes; ++index) {
    auto side = [&](unsigned operand) {
      Value *bits = op.lane(op.read(operand, type), index, type.bits);
      return type.isReal() ? toReal(op, bits, type, flushes) : bits;
    };
    truths.push_back(op.CreateCmp(relation, side(1), side(2)));
  }
  truths.push_back(op.CreateNot(truths[0]));
  if (op.operandCount() > 3) {
    auto logic = Instruction::BinaryOps(Instruction::And + op.choose({"and", "or", "xor"}));
    for (Value *&truth : truths)
      truth = op.CreateBinOp(logic, truth, op.read(3, pred));
  }
  return truths;
}

void setPredicate(Operation &op) {
  auto truths = compare(op, op.type());
  op.writePair(truths[0], truths[1]);
}

void setNumber(Operation &op) {
  Scalar to = op.type(0), from = op.type(1);
  unsigned bits = to.width() / from.lanes;
  op.require(!to.isReal() || to.lanes == from.lanes);
  Value *yes = to.isReal() ? fromNumber(op, ConstantFP::get(op.getFloatTy(), 1), to) : op.getIntN(bits, ~0ull);
  SmallVector<Value *> lanes = compare(op, from);
  lanes.pop_back();
  for (Value *&lane : lanes)
    lane = op.CreateSelect(lane, yes, op.number(yes, 0));
  op.write(op.pack(lanes));
}

void selectBySign(Operation &op) {
  Scalar type = op.type(1);
  op.require(type.bits == 32);
  Value *sign = op.read(3, type);
  Value *first = type.isReal()
                     ? op.CreateFCmpOGE(toReal(op, sign, type, op.take("ftz")), ConstantFP::get(op.getFloatTy(), 0))
                     : op.CreateIsNotNeg(sign);
  op.write(op.CreateSelect(first, op.read(1), op.read(2)));
}

constexpr Row rows[] = {
    {"setp", Integers | Reals, 4, setPredicate},
    {"set", Integers | Reals, 4, setNumber},
    {"selp", Integers | Wide, 4,
     [](Operation &op) { op.write(op.CreateSelect(op.read(3, pred), op.read(1), op.read(2))); }},
    {"slct", Integers | Wide, 4, selectBySign},
};

} // namespace

ArrayRef<Row> comparisonRows() { return rows; }

} // namespace chip::ptx
