// The video instructions, which work on parts of words with room to spare.
#include "ptx/Instructions.h"

using namespace llvm;

namespace chip::ptx {
namespace {

constexpr Scalar roomy{Scalar::Signed, 64};

Value *combine(Operation &op, StringRef how, Value *a, Value *b) {
  if (how == "add")
    return op.CreateAdd(a, b);
  if (how == "sub")
    return op.CreateSub(a, b);
  if (how == "absdiff")
    return op.CreateBinaryIntrinsic(Intrinsic::abs, op.CreateSub(a, b), op.getFalse());
  if (how == "avrg") {
    Value *sum = op.CreateAdd(a, b);
    return op.CreateAShr(op.CreateAdd(sum, op.CreateZExt(op.CreateIsNotNeg(sum), sum->getType())), 1);
  }
  if (how == "min" || how == "max")
    return op.CreateBinaryIntrinsic(how == "min" ? Intrinsic::smin : Intrinsic::smax, a, b);
  b = op.choose({"wrap", "clamp"}) ? op.CreateBinaryIntrinsic(Intrinsic::umin, b, op.number(b, 32))
                                   : op.CreateAnd(b, 31);
  return how == "shl" ? op.CreateShl(a, b) : op.CreateAShr(a, b);
}

/// Source `index`, or the byte or half that its selector names.
Value *selected(Operation &op, unsigned index) {
  Operand whole = op.operand(index);
  std::string part = std::exchange(whole.selector, "");
  Value *value = op.read(whole, u32);
  if (!part.empty()) {
    op.require(is_contained({"b0", "b1", "b2", "b3", "h0", "h1"}, part));
    value = op.lane(value, part[1] - '0', part[0] == 'b' ? 8 : 16);
  }
  return op.resize(value, 64, op.type(index).isSigned());
}

void scalar(Operation &op) {
  bool isSigned = op.type().isSigned();
  Value *result = combine(op, op.name.drop_front(), selected(op, 1), selected(op, 2));
  if (op.take("sat"))
    result = op.resize(op.clamp(result, roomy, op.type()), 64, isSigned);
  if (StringRef second = op.takeOneOf({"add", "min", "max"}); !second.empty())
    result = combine(op, second, result, op.resize(op.read(3), 64, isSigned));
  op.write(op.resize(result, 32));
}

void packed(Operation &op) {
  unsigned count = op.name.back() - '0', bits = 32 / count;
  bool saturates = op.take("sat"), sums = !saturates && op.take("add");
  Value *sum = op.read(3);
  SmallVector<Value *> lanes;
  for (unsigned index = 0; index < count; ++index) {
    auto part = [&](unsigned source) {
      return op.resize(op.lane(op.read(source), index, bits), 32, op.type(source).isSigned());
    };
    Value *result = combine(op, op.name.drop_front().drop_back(), part(1), part(2));
    sum = op.CreateAdd(sum, result);
    lanes.push_back(saturates ? op.clamp(result, roomy.withBits(32), op.type().withBits(bits))
                              : op.resize(result, bits));
  }
  op.write(sums ? sum : op.pack(lanes));
}

constexpr Row rows[] = {
    {"vadd", Int32, 4, scalar},   {"vsub", Int32, 4, scalar},  {"vabsdiff", Int32, 4, scalar},
    {"vmin", Int32, 4, scalar},   {"vmax", Int32, 4, scalar},  {"vshl", Int32, 4, scalar},
    {"vshr", Int32, 4, scalar},   {"vadd2", Int32, 4, packed}, {"vsub2", Int32, 4, packed},
    {"vavrg2", Int32, 4, packed}, {"vmin2", Int32, 4, packed}, {"vabsdiff2", Int32, 4, packed},
    {"vmax2", Int32, 4, packed},  {"vadd4", Int32, 4, packed}, {"vsub4", Int32, 4, packed},
    {"vavrg4", Int32, 4, packed}, {"vmin4", Int32, 4, packed}, {"vabsdiff4", Int32, 4, packed},
    {"vmax4", Int32, 4, packed},
};

} // namespace

ArrayRef<Row> videoRows() { return rows; }

} // namespace chip::ptx
