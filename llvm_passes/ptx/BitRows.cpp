// Logic, shifts, bit fields and permutations.
#include "ptx/Instructions.h"

using namespace llvm;

namespace chip::ptx {
namespace {

template <Instruction::BinaryOps Opcode> void logic(Operation &op) {
  op.write(op.CreateBinOp(Opcode, op.read(1), op.read(2)));
}

/// The function whose truth table is the low 2^n bits of `table`, for n inputs.
Value *lookUp(Operation &op, uint64_t table, Values inputs) {
  if (inputs.empty())
    return op.getInt32(table & 1 ? ~0u : 0);
  Value *unset = lookUp(op, table, inputs.drop_front());
  Value *set = lookUp(op, table >> (1u << (inputs.size() - 1)), inputs.drop_front());
  return op.CreateXor(unset, op.CreateAnd(inputs[0], op.CreateXor(unset, set)));
}

void shift(Operation &op) {
  Value *value = op.read(1), *count = op.read(2, u32), *most = op.getInt32(op.type().bits - 1);
  Value *limited = op.resize(op.CreateBinaryIntrinsic(Intrinsic::umin, count, most), op.type().bits);
  if (op.name == "shr" && op.type().isSigned())
    return op.write(op.CreateAShr(value, limited));
  Value *shifted = op.name == "shl" ? op.CreateShl(value, limited) : op.CreateLShr(value, limited);
  op.write(op.CreateSelect(op.CreateICmpUGT(count, most), op.number(value, 0), shifted));
}

void funnelShift(Operation &op) {
  std::string name = std::string("__funnelshift_") + "lr"[op.choose({"l", "r"})];
  op.write(op.callWord(name + (op.choose({"wrap", "clamp"}) ? "c" : ""), {op.read(1), op.read(2), op.read(3)}));
}

Value *leadingZeros(Operation &op, Value *value) {
  return op.resize(op.CreateBinaryIntrinsic(Intrinsic::ctlz, value, op.getFalse()), 32);
}

void findBit(Operation &op) {
  Value *value = op.read(1);
  unsigned top = op.type().bits - 1;
  if (op.type().isSigned())
    value = op.CreateXor(value, op.CreateAShr(value, top));
  Value *zeros = leadingZeros(op, value);
  op.write(op.take("shiftamt") ? op.CreateSelect(op.CreateIsNull(value), op.getInt32(~0u), zeros)
                               : op.CreateSub(op.getInt32(top), zeros));
}

void extractField(Operation &op) {
  Value *value = op.read(1);
  op.write(op.call("__chip_ptx_bfe" + Twine(op.type().bits), value->getType(),
                   {value, op.read(2, u32), op.read(3, u32), op.getInt32(op.type().isSigned())}));
}

void insertField(Operation &op) {
  Value *field = op.read(1);
  op.write(op.call("__chip_ptx_bfi" + Twine(op.type().bits), field->getType(),
                   {field, op.read(2), op.read(3, u32), op.read(4, u32)}));
}

/// The operands from `first` on, as bit positions of at most 32.
SmallVector<Value *, 2> positions(Operation &op, unsigned first) {
  bool clamps = op.choose({"wrap", "clamp"});
  SmallVector<Value *, 2> result;
  for (unsigned i = first; i < 3; ++i)
    result.push_back(clamps ? op.CreateBinaryIntrinsic(Intrinsic::umin, op.read(i), op.getInt32(32))
                            : op.CreateAnd(op.read(i), 31));
  return result;
}

void makeMask(Operation &op) {
  auto field = positions(op, 1);
  op.write(op.callWord("__chip_ptx_bfi32", {op.getInt32(~0u), op.getInt32(0), field[0], field[1]}));
}

void extendField(Operation &op) {
  op.write(op.callWord("__chip_ptx_bfe32",
                       {op.read(1), op.getInt32(0), positions(op, 2)[0], op.getInt32(op.type().isSigned())}));
}

void permute(Operation &op) {
  // Each mode is four plain selectors, of which the operand chooses one.
  static constexpr std::pair<const char *, uint64_t> modes[] = {
      {"f4e", 0x6543'5432'4321'3210}, {"b4e", 0x0123'7012'6701'5670}, {"rc8", 0x3333'2222'1111'0000},
      {"ecl", 0x3333'3222'3211'3210}, {"ecr", 0x3210'2210'1110'0000}, {"rc16", 0x3232'1010'3232'1010}};
  Value *selector = op.read(3);
  for (auto [mode, selectors] : modes)
    if (op.take(mode))
      selector = op.resize(
          op.CreateLShr(op.getInt64(selectors), op.resize(op.CreateShl(op.CreateAnd(selector, 3), 4), 64)), 32);
  op.write(op.callWord("__chip_permute", {op.read(1), op.read(2), selector}));
}

constexpr Row rows[] = {
    {"and", Pred | Integers, 3, logic<Instruction::And>},
    {"or", Pred | Integers, 3, logic<Instruction::Or>},
    {"xor", Pred | Integers, 3, logic<Instruction::Xor>},
    {"not", Pred | Integers, 2, [](Operation &op) { op.write(op.CreateNot(op.read(1))); }},
    {"cnot", Integers, 2, [](Operation &op) { op.write(op.CreateIsNull(op.read(1))); }},
    {"lop3", Int32, 5,
     [](Operation &op) { op.write(lookUp(op, op.constant(4), {op.read(1), op.read(2), op.read(3)})); }},
    {"shl", Integers, 3, shift},
    {"shr", Integers, 3, shift},
    {"shf", Int32, 4, funnelShift},
    {"popc", Words, 2, [](Operation &op) { op.write(op.CreateUnaryIntrinsic(Intrinsic::ctpop, op.read(1))); }},
    {"clz", Words, 2, [](Operation &op) { op.write(leadingZeros(op, op.read(1))); }},
    {"brev", Words, 2, [](Operation &op) { op.write(op.CreateUnaryIntrinsic(Intrinsic::bitreverse, op.read(1))); }},
    {"bfind", Words, 2, findBit},
    {"fns", Int32, 4, [](Operation &op) { op.write(op.callWord("__fns", {op.read(1), op.read(2), op.read(3)})); }},
    {"bfe", Words, 4, extractField},
    {"bfi", Words, 5, insertField},
    {"bmsk", Int32, 3, makeMask},
    {"szext", Int32, 3, extendField},
    {"prmt", Int32, 4, permute},
};

} // namespace

ArrayRef<Row> bitRows() { return rows; }

} // namespace chip::ptx
