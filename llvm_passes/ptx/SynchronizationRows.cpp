// Barriers, warp operations, and the ways in which a thread waits or ends.
#include "ptx/Instructions.h"

#include "chip/builtins.h"

using namespace llvm;

namespace chip::ptx {
namespace {

/// The lanes in operand `index`; for the old forms without .sync, those that are active.
Value *members(Operation &op, unsigned index) {
  return op.take("sync") ? op.read(index, u32) : op.callTogether("__chip_active_mask", op.getInt32Ty());
}

Value *ballot(Operation &op, Value *mask, Value *truth) {
  return op.callTogether("__chip_ballot", op.getInt32Ty(), {mask, op.resize(truth, 32)});
}

void barrier(Operation &op) {
  if (op.take("warp")) {
    op.callTogether("__chip_sync_warp", op.getVoidTy(), members(op, 0));
    return;
  }
  op.take("cta");
  op.take("aligned");
  if (op.take("arrive"))
    return arriveAtNamedBarrier(op, false);
  bool reduces = op.choose({"sync", "red"});
  if (!reduces && op.operandCount() == 2)
    return arriveAtNamedBarrier(op, true);
  if (op.operandCount() > (reduces ? 3 : 1))
    op.refuse("for a part of a block");
  if (!reduces) {
    op.callTogether("__chip_barrier", op.getVoidTy());
    return;
  }
  enum { Count, All, Any };
  unsigned how = op.choose({"popc", "and", "or"});
  Value *truth = op.read(2, pred);
  Value *count =
      op.callTogether("__chip_barrier_count", op.getInt32Ty(), op.resize(how == All ? op.CreateNot(truth) : truth, 32));
  op.write(how == Count ? count : how == All ? op.CreateIsNull(count) : op.CreateIsNotNull(count));
}

void barrierObject(Operation &op) {
  enum : unsigned { Init, Invalidate, Arrive, Leave, Test, PendingCount };
  unsigned action =
      op.take("try_wait") ? Test : op.choose({"init", "inval", "arrive", "arrive_drop", "test_wait", "pending_count"});
  if (action == PendingCount)
    return op.write(op.CreateAnd(op.read(1, u32), INT32_MAX));
  op.takeOneOf({"acquire", "release", "relaxed"});
  op.take("cta");
  Value *object = op.pointer(op.operand(action > Invalidate), op.takeOneOf({"shared", "shared::cta"}));
  if (action == Init) {
    op.call("__chip_ptx_mbarrier_init", op.getVoidTy(), {object, op.read(1, u32)});
  } else if (action == Test) {
    Value *state = op.CreateShl(op.read(2, u32), op.take("parity") ? 31 : 0);
    op.write(op.CreateIsNotNull(op.callWord("__chip_ptx_mbarrier_passed", {object, state})));
  } else if (action != Invalidate) {
    op.take("noComplete");
    Value *count = op.operandCount() > 2 ? op.read(2, u32) : op.getInt32(1);
    op.write(op.callWord("__chip_ptx_mbarrier_arrive", {object, count, op.getInt32(action == Leave)}));
  }
}

void shuffle(Operation &op) {
  unsigned mode = op.choose({"idx", "up", "down", "bfly"});
  Value *value = op.read(1), *operand = op.CreateAnd(op.read(2), 31), *packed = op.read(3);
  Value *lane = op.callPure("__chip_lane_id", op.getInt32Ty());
  Value *segment = op.CreateAnd(op.CreateLShr(packed, 8), 31), *within = op.CreateXor(segment, 31);
  Value *first = op.CreateAnd(lane, segment), *limit = op.CreateOr(first, op.CreateAnd(packed, within));
  Value *source = mode == __CHIP_SHUFFLE_UP     ? op.CreateSub(lane, operand)
                  : mode == __CHIP_SHUFFLE_DOWN ? op.CreateAdd(lane, operand)
                  : mode == __CHIP_SHUFFLE_XOR  ? op.CreateXor(lane, operand)
                                                : op.CreateOr(first, op.CreateAnd(operand, within));
  Value *inRange = mode == __CHIP_SHUFFLE_UP ? op.CreateICmpSGE(source, limit) : op.CreateICmpSLE(source, limit);
  Value *moved = op.callTogether(
      "__chip_shuffle", op.getInt32Ty(),
      {members(op, 4), value, mode == __CHIP_SHUFFLE_INDEX ? source : operand, op.getInt32(32), op.getInt32(mode)});
  op.writePair(op.CreateSelect(inRange, moved, value), inRange);
}

void vote(Operation &op) {
  enum { Ballot, Any, All, Uniform };
  unsigned how = op.choose({"ballot", "any", "all", "uni"});
  Value *mask = members(op, 2), *truth = op.read(1, pred);
  auto nobody = [&](Value *says) { return op.CreateIsNull(ballot(op, mask, says)); };
  if (how == Ballot)
    return op.write(ballot(op, mask, truth));
  Value *agreed = nobody(how == Any ? truth : op.CreateNot(truth));
  op.write(how == Any ? op.CreateNot(agreed) : how == All ? agreed : op.CreateOr(agreed, nobody(truth)));
}

void match(Operation &op) {
  bool all = op.choose({"any", "all"});
  Value *mask = members(op, 2), *value = op.read(1), *matches = op.getInt32(~0u);
  for (unsigned word = 0; word < op.type().bits / 32; ++word)
    matches =
        op.CreateAnd(op.callTogether("__chip_match_any", op.getInt32Ty(), {mask, op.lane(value, word, 32)}), matches);
  if (!all)
    return op.write(matches);
  Value *same = op.CreateICmpEQ(matches, ballot(op, mask, op.getTrue()));
  op.writePair(op.CreateSelect(same, matches, op.getInt32(0)), same);
}

void reduce(Operation &op) {
  bool isSigned = op.type().isSigned();
  const int codes[] = {__CHIP_REDUCE_ADD,
                       isSigned ? __CHIP_REDUCE_MIN : __CHIP_REDUCE_UMIN,
                       isSigned ? __CHIP_REDUCE_MAX : __CHIP_REDUCE_UMAX,
                       __CHIP_REDUCE_AND,
                       __CHIP_REDUCE_OR,
                       __CHIP_REDUCE_XOR};
  Value *code = op.getInt32(codes[op.choose({"add", "min", "max", "and", "or", "xor"})]);
  op.write(op.callTogether("__chip_reduce", op.getInt32Ty(), {members(op, 2), op.read(1), code}));
}

void elect(Operation &op) {
  op.require(op.take("sync"));
  Value *leader = op.CreateBinaryIntrinsic(Intrinsic::cttz, ballot(op, op.read(1, u32), op.getTrue()), op.getFalse());
  op.writePair(leader, op.CreateICmpEQ(leader, op.callPure("__chip_lane_id", op.getInt32Ty())));
}

/// A launch never overlaps the one before it in its stream.
void orderGrids(Operation &op) { op.choose({"launch_dependents", "wait"}); }

void endThread(Operation &op) {
  auto *call = cast<CallInst>(op.call(op.name == "exit" ? "__chip_exit" : "__chip_trap", op.getVoidTy()));
  cast<Function>(call->getCalledOperand())->setDoesNotReturn();
}

constexpr Row rows[] = {
    {"bar", Untyped | Pred | Int32, 4, barrier},
    {"barrier", Untyped | Pred | Int32, 4, barrier},
    {"mbarrier", Int64, 3, barrierObject},
    {"shfl", Int32, 5, shuffle},
    {"vote", Pred | Int32, 3, vote},
    {"match", Words, 3, match},
    {"redux", Int32, 3, reduce},
    {"elect", Untyped, 2, elect},
    {"griddepcontrol", Untyped, 0, orderGrids},
    {"activemask", Int32, 1, [](Operation &op) { op.write(op.callTogether("__chip_active_mask", op.getInt32Ty())); }},
    {"nanosleep", Int32, 1, [](Operation &op) { op.call("__chip_sleep", op.getVoidTy(), op.read(0)); }},
    {"exit", Untyped, 0, endThread},
    {"trap", Untyped, 0, endThread},
    {"brkpt", Untyped, 0, endThread},
};

} // namespace

ArrayRef<Row> synchronizationRows() { return rows; }

} // namespace chip::ptx
