// A warp's matrix instructions, for 16-bit inputs.
#include "ptx/Instructions.h"
#include "ptx/Real.h"

using namespace llvm;

namespace chip::ptx {
namespace {

void takeWarpModifiers(Operation &op) { op.require(op.take("sync") && op.take("aligned")); }

void loadMatrices(Operation &op) {
  takeWarpModifiers(op);
  op.require(op.take("m8n8"));
  Value *row = op.pointer(op.operand(1), op.takeOneOf({"shared", "shared::cta"}));
  Value *transposed = op.getInt32(op.take("trans"));
  for (auto [index, destination] : enumerate(op.elements(0, 1u << op.choose({"x1", "x2", "x4"}))))
    op.write(destination,
             op.callTogether("__chip_ptx_ldmatrix", op.getInt32Ty(), {row, op.getInt32(index), transposed}));
}

void multiplyMatrices(Operation &op) {
  takeWarpModifiers(op);
  unsigned depth = op.choose({"m16n8k8", "m16n8k16"}) + 1;
  Scalar to = op.type(0), factor = op.type(1), from = op.type(3);
  op.require(op.take("row") && op.take("col") && factor.isReal() && factor.width() == 16 && from.isReal() &&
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
    {"ldmatrix", Int16, 2, loadMatrices},
    {"mma", Narrow | Single, 4, multiplyMatrices},
};

} // namespace

ArrayRef<Row> matrixRows() { return rows; }

} // namespace chip::ptx
