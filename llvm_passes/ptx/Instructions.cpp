#include "ptx/Instructions.h"

using namespace llvm;

namespace chip::ptx {
namespace {

Types classOf(const Operation &op) {
  if (op.types.empty())
    return Untyped;
  Scalar type = op.type();
  if (type.kind == Scalar::Predicate)
    return Pred;
  if (type.kind == Scalar::TensorFloat)
    return TensorFloat;
  if (type.isReal())
    return type.bits == 16 ? Narrow : type.bits == 32 ? Single : Double;
  return type.lanes == 2 ? IntPair : Types(Int8 * type.bits / 8);
}

Value *coordinate(Operation &op, const Twine &builtin, unsigned axis) {
  return op.callPure("__chip_" + builtin, op.getInt32Ty(), op.getInt32(axis));
}

} // namespace

ArrayRef<ArrayRef<Row>> table() {
  static const ArrayRef<Row> parts[] = {integerRows(),         bitRows(),        realRows(),
                                        conversionRows(),      comparisonRows(), memoryRows(),
                                        synchronizationRows(), videoRows(),      matrixRows()};
  return parts;
}

void translate(Operation &op) {
  for (ArrayRef<Row> rows : table())
    for (const Row &row : rows)
      if (op.name == row.name && row.types & classOf(op)) {
        if (op.operandCount() > row.operands)
          op.refuse("with so many operands");
        row.translate(op);
        return op.finish();
      }
  op.refuse();
}

Value *specialRegister(Operation &op, const Operand &name) {
  StringRef text = name.text;
  static constexpr std::pair<const char *, const char *> vectors[] = {
      {"%tid", "thread_idx"}, {"%ntid", "block_dim"}, {"%ctaid", "block_idx"}, {"%nctaid", "grid_dim"}};
  for (auto [spelling, builtin] : vectors)
    if (text == spelling && is_contained({"x", "y", "z"}, name.selector))
      return coordinate(op, builtin, name.selector[0] - 'x');
  if (!name.selector.empty())
    return nullptr;

  auto lane = [&] { return op.callPure("__chip_lane_id", op.getInt32Ty()); };
  auto from = [&](unsigned bits) { return op.CreateShl(op.getInt32(bits), lane()); };
  if (text.consume_front("%lanemask_"))
    return text == "eq"   ? from(1)
           : text == "ge" ? from(~0u)
           : text == "gt" ? from(~1u)
           : text == "lt" ? op.CreateNot(from(~0u))
           : text == "le" ? op.CreateNot(from(~1u))
                          : nullptr;
  if (text == "%laneid")
    return lane();
  if (text == "WARP_SZ")
    return op.getInt32(32);
  if (text == "%warpid") {
    Value *rank = coordinate(op, "thread_idx", 2);
    for (unsigned axis : {1, 0})
      rank = op.CreateAdd(op.CreateMul(rank, coordinate(op, "block_dim", axis)), coordinate(op, "thread_idx", axis));
    return op.CreateLShr(rank, 5);
  }
  if (text == "%smid" || text == "%nsmid")
    return op.callWord(text == "%smid" ? "__chip_unit_index" : "__chip_unit_count");
  if (text == "%dynamic_smem_size")
    return op.callPure("__chip_dynamic_shared_bytes", op.getInt32Ty());
  if (text == "%clock" || text == "%clock64")
    return op.call("__chip_clock", op.getInt64Ty());
  if (text == "%globaltimer" || text == "%globaltimer_lo")
    return op.call("__chip_nanoseconds", op.getInt64Ty());
  return nullptr;
}

} // namespace chip::ptx
