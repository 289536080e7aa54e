// A warp's matrix instructions.
#include "ptx/Instructions.h"
#include "ptx/Real.h"

#include "chip/builtins.h"

using namespace llvm;

namespace chip::ptx {
namespace {

void takeWarpModifiers(Operation &op) { op.require(op.take("sync") && op.take("aligned")); }

Value *transpose(Operation &op, Value *pair) { return op.callTogether("__chip_ptx_transpose", op.getInt32Ty(), pair); }

void loadOrStoreMatrices(Operation &op) {
  takeWarpModifiers(op);
  op.require(op.take("m8n8"));
  bool loads = op.name == "ldmatrix", transposed = op.take("trans");
  Value *row = op.pointer(op.operand(loads), op.takeOneOf({"shared", "shared::cta"}));
  for (auto [index, pair] : enumerate(op.elements(!loads, 1u << op.choose({"x1", "x2", "x4"}))))
    if (loads)
      op.write(pair, op.callTogether("__chip_ptx_ldmatrix", op.getInt32Ty(),
                                     {row, op.getInt32(index), op.getInt32(transposed)}));
    else
      op.callTogether("__chip_ptx_stmatrix", op.getVoidTy(),
                      {row, op.getInt32(index), transposed ? transpose(op, op.read(pair, u32)) : op.read(pair, u32)});
}

void moveMatrix(Operation &op) {
  takeWarpModifiers(op);
  op.require(op.take("m8n8") && op.take("trans"));
  op.write(transpose(op, op.read(1, u32)));
}

Value *readLane(Operation &op, Value *value, Value *lane) {
  SmallVector<Value *> words;
  for (unsigned word = 0; word < value->getType()->getIntegerBitWidth() / 32; ++word)
    words.push_back(op.callTogether(
        "__chip_shuffle", op.getInt32Ty(),
        {op.getInt32(~0u), op.lane(value, word, 32), lane, op.getInt32(32), op.getInt32(__CHIP_SHUFFLE_INDEX)}));
  return op.pack(words);
}

/// `sum` plus the products of what one register of each factor holds.
Value *addProducts(Operation &op, Value *a, Value *b, Value *sum) {
  if (op.type(1).bits == 8)
    return op.callWord("__chip_dot", {a, b, sum, op.getInt32(4), op.getInt32(op.type(1).isSigned()),
                                      op.getInt32(op.type(2).isSigned())});
  auto factor = [&](Value *bits) {
    return toReal(op, op.type(1).kind == Scalar::TensorFloat ? op.CreateAnd(bits, tensorFloatBits) : bits, op.type());
  };
  sum = toReal(op, sum, op.type());
  return toBits(op, op.CreateIntrinsic(sum->getType(), Intrinsic::fma, {factor(a), factor(b), sum}));
}

/// For bytes, tf32 and doubles. Four neighbouring lanes hold rows r and r + 8 of A and of the sums, and column r of B.
void multiplyByShuffles(Operation &op) {
  Scalar to = op.type(), factor = op.type(1);
  bool bytes = factor.bits == 8 && op.type(2).bits == 8 && !to.isReal() && to.bits == 32;
  op.require(bytes || (to.isReal() && to.bits == factor.bits && (factor.kind == Scalar::TensorFloat || to.bits == 64)));
  unsigned shape = bytes ? op.choose({"m8n8k16", "m16n8k16", "m16n8k32"}) : op.choose({"m8n8k4", "m16n8k4", "m16n8k8"});
  unsigned rows = shape == 0 ? 1 : 2, depth = shape == 2 ? 2 : 1;
  Value *lane = op.callPure("__chip_lane_id", op.getInt32Ty());
  Value *rowLanes = op.CreateAnd(lane, ~3u), *columnLanes = op.CreateShl(op.CreateAnd(lane, 3), 3);
  SmallVector<Value *> sums;
  for (const Operand &sum : op.elements(3, 2 * rows))
    sums.push_back(op.read(sum, to));
  for (unsigned step = 0; step < 4 * depth; ++step) {
    auto fetch = [&](const Operand &source, Value *lanes, unsigned offset) {
      return readLane(op, op.read(source, to), op.CreateAdd(lanes, op.getInt32(offset + step % 4)));
    };
    const Operand &b = op.elements(2, depth)[step / 4];
    Value *columns[] = {fetch(b, columnLanes, 0), fetch(b, columnLanes, 4)};
    for (unsigned row = 0; row < rows; ++row) {
      Value *a = fetch(op.elements(1, rows * depth)[step / 4 * rows + row], rowLanes, 0);
      for (unsigned column = 0; column < 2; ++column)
        sums[2 * row + column] = addProducts(op, a, columns[column], sums[2 * row + column]);
    }
  }
  for (auto [destination, sum] : zip(op.elements(0, 2 * rows), sums))
    op.write(destination, sum);
}

void multiplyMatrices(Operation &op) {
  takeWarpModifiers(op);
  op.require(op.take("row") && op.take("col"));
  if (op.type(1).bits != 16)
    return multiplyByShuffles(op);
  unsigned depth = op.choose({"m16n8k8", "m16n8k16"}) + 1;
  Scalar to = op.type(0), factor = op.type(1), from = op.type(3);
  op.require(to.isReal() && to.bits <= 32 && factor.isReal() && factor.width() == 16 && from.isReal() &&
             from.width() <= 32 && from.lanes == 1 && to.lanes == 1);

  AllocaInst *sums = op.registers.allocate(ArrayType::get(op.getFloatTy(), 4));
  auto sum = [&](unsigned index) { return op.CreateConstGEP1_32(op.getFloatTy(), sums, index); };
  unsigned perWord = 32 / from.bits;
  for (unsigned i = 0; i < 4; ++i) {
    Value *word = op.read(op.elements(3, 4 / perWord)[i / perWord], u32);
    op.CreateStore(toReal(op, op.lane(word, i % perWord, from.bits), from), sum(i));
  }

  // The shallower product is the deeper one with zeros.
  SmallVector<Value *> arguments{sums};
  for (unsigned source : {1, 2}) {
    size_t words = source == 1 ? 2 : 1, end = arguments.size() + 2 * words;
    for (const Operand &word : op.elements(source, words * depth))
      arguments.push_back(op.read(word, u32));
    arguments.resize(end, op.getInt32(0));
  }
  arguments.push_back(op.getInt32(factor.kind == Scalar::BFloat));
  op.callTogether("__chip_mma", op.getVoidTy(), arguments);

  SmallVector<Value *> results;
  for (unsigned i = 0; i < 4; ++i)
    results.push_back(fromNumber(op, op.CreateLoad(op.getFloatTy(), sum(i)), to));
  perWord = 32 / to.bits;
  for (auto [index, destination] : enumerate(op.elements(0, 4 / perWord)))
    op.write(destination, op.pack(ArrayRef(results).slice(index * perWord, perWord)));
}

constexpr Row rows[] = {
    {"ldmatrix", Int16, 2, loadOrStoreMatrices},
    {"stmatrix", Int16, 2, loadOrStoreMatrices},
    {"movmatrix", Int16, 2, moveMatrix},
    {"mma", Int32 | Reals, 4, multiplyMatrices},
};

} // namespace

ArrayRef<Row> matrixRows() { return rows; }

} // namespace chip::ptx
