// Loads, stores, atomics, fences and address spaces.
#include "ptx/Instructions.h"
#include "ptx/Real.h"
#include "support/Target.h"

#include "chip/builtins.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace chip::ptx {
namespace {

StringRef takeSpace(Operation &op) { return op.takeOneOf({"global", "shared", "shared::cta", "const", "local"}); }

bool takeCacheHints(Operation &op) { return op.takeHints({"L1", "L2"}); }

__chip_scope takeScope(Operation &op) {
  StringRef scope = op.takeOneOf({"cta", "cluster", "gpu", "gl", "sys"});
  return scope == "cta" ? __CHIP_SCOPE_BLOCK : scope == "sys" ? __CHIP_SCOPE_SYSTEM : __CHIP_SCOPE_DEVICE;
}

void fence(Operation &op, __chip_scope scope) { op.call("__chip_fence", op.getVoidTy(), op.getInt32(scope)); }

/// The qualifiers of an access. Ordered accesses are relaxed ones with fences.
struct Access {
  Operation &op;
  StringRef space = takeSpace(op), order = op.takeOneOf({"relaxed", "acquire", "release", "acq_rel", "weak"});
  StringRef cache = op.takeOneOf({"volatile", "mmio", "cg", "cv", "wt", "ca", "cs", "lu", "wb"});
  __chip_scope scope = takeScope(op);
  bool hinted = takeCacheHints(op), readOnly = op.take("nc");
  unsigned count = op.take("v2") ? 2 : op.take("v4") ? 4 : op.take("v8") ? 8 : 1;

  bool isAtomic() const { return !order.empty() && order != "weak"; }
  bool isVolatile() const { return isAtomic() || (!readOnly && is_contained({"volatile", "cg", "cv", "wt"}, cache)); }
  unsigned width() const { return count * op.type().width(); }
  void before() const {
    if (order == "release" || order == "acq_rel")
      fence(op, scope);
  }
  void after() const {
    if (order == "acquire" || order == "acq_rel")
      fence(op, scope);
  }

  /// Programs pass messages in vectors, which a GPU moves at once. So an observable vector moves in the widest units.
  unsigned unitBits() const { return isVolatile() ? std::min(64u, width()) : op.type().width(); }
  bool movesAsPair() const { return isAtomic() && width() == 128; }
  Value *unitAddress(Value *address, unsigned index) const {
    return op.CreateConstGEP1_32(op.getIntNTy(unitBits()), address, index);
  }
  template <class Made> Made *qualify(Made *access, unsigned index) const {
    access->setAlignment(commonAlignment(Align(width() / 8), index * unitBits() / 8));
    if (isAtomic() && unitBits() >= 32)
      access->setAtomic(AtomicOrdering::Monotonic);
    else
      access->setVolatile(isVolatile());
    return access;
  }
};

/// Calls one of the builtins that move 16 bytes at once. Returns `pair`.
Value *movePair(Operation &op, StringRef builtin, Value *address, Value *pair) {
  Module &module = *op.GetInsertBlock()->getModule();
  const char *name = "__chip_pair_locks";
  Type *type = ArrayType::get(op.getInt32Ty(), __CHIP_PAIR_LOCKS);
  Constant *locks = module.getOrInsertGlobal(name, type, [&] {
    return new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, Constant::getNullValue(type), name);
  });
  op.call(builtin, op.getVoidTy(), {address, pair, locks});
  return pair;
}

Value *allocatePair(Operation &op) { return op.registers.allocate(ArrayType::get(op.getInt64Ty(), 2)); }

void load(Operation &op) {
  Access access{op};
  Value *address = op.pointer(op.operand(1), access.space);
  ArrayRef<Operand> destinations = op.elements(0, access.count);
  unsigned bits = op.type().width(), perUnit = access.unitBits() / bits;
  if (access.movesAsPair())
    address = movePair(op, "__chip_load_pair", address, allocatePair(op));
  for (unsigned index = 0; index < access.count / perUnit; ++index) {
    LoadInst *unit = op.CreateLoad(op.getIntNTy(access.unitBits()), access.unitAddress(address, index));
    if (!access.movesAsPair())
      access.qualify(unit, index);
    for (unsigned part = 0; part < perUnit; ++part)
      op.write(destinations[index * perUnit + part], op.lane(unit, part, bits), op.type().isSigned());
  }
  access.after();
}

void store(Operation &op) {
  Access access{op};
  Value *address = op.pointer(op.operand(0), access.space), *pair = access.movesAsPair() ? allocatePair(op) : nullptr;
  SmallVector<Value *> values;
  for (const Operand &source : op.elements(1, access.count))
    values.push_back(op.read(source, op.type()));
  unsigned perUnit = access.unitBits() / op.type().width();
  access.before();
  for (unsigned index = 0; index < access.count / perUnit; ++index) {
    StoreInst *unit = op.CreateStore(op.pack(ArrayRef(values).slice(index * perUnit, perUnit)),
                                     access.unitAddress(pair ? pair : address, index));
    if (!pair)
      access.qualify(unit, index);
  }
  if (pair)
    movePair(op, "__chip_store_pair", address, pair);
}

Value *update(Operation &op, Value *address, Value *value, unsigned next) {
  constexpr auto relaxed = AtomicOrdering::Monotonic;
  Scalar type = op.type();
  if (op.take("cas")) {
    if (type.width() == 16)
      return op.resize(op.callWord("__chip_ptx_cas16", {address, op.resize(value, 32), op.read(next, u32)}), 16);
    return op.CreateExtractValue(op.CreateAtomicCmpXchg(address, value, op.read(next), {}, relaxed, relaxed), 0);
  }
  if (type.isReal()) {
    op.require(op.take("add"));
    if (type.bits == 16 && op.take("noftz"))
      return op.callWord(type.kind == Scalar::BFloat ? "__chip_atomic_add_bfloat16" : "__chip_atomic_add_half",
                         {address, op.resize(value, 32), op.getInt32(type.lanes)});
    op.require(type.bits > 16);
    return toBits(op, op.CreateAtomicRMW(AtomicRMWInst::FAdd, address, toReal(op, value, type), {}, relaxed));
  }
  op.require(type.bits >= 32);
  if (StringRef step = type.bits == 32 ? op.takeOneOf({"inc", "dec"}) : ""; !step.empty())
    return op.callWord("__chip_atomic_" + step + "rement", {address, value});
  using Update = AtomicRMWInst;
  const Update::BinOp updates[] = {Update::Add,
                                   Update::And,
                                   Update::Or,
                                   Update::Xor,
                                   Update::Xchg,
                                   type.isSigned() ? Update::Min : Update::UMin,
                                   type.isSigned() ? Update::Max : Update::UMax};
  return op.CreateAtomicRMW(updates[op.choose({"add", "and", "or", "xor", "exch", "min", "max"})], address, value, {},
                            relaxed);
}

/// Each element is added atomically, and the whole is not.
void addVector(Operation &op, Value *address, unsigned count, unsigned source) {
  op.require(op.take("add") && op.type().isReal() && op.type().bits == 32);
  SmallVector<Value *> before;
  for (auto [index, element] : enumerate(op.elements(source, count)))
    before.push_back(op.CreateAtomicRMW(AtomicRMWInst::FAdd, op.CreateConstGEP1_32(op.getFloatTy(), address, index),
                                        toReal(op, op.read(element, f32), f32), {}, AtomicOrdering::Monotonic));
  if (op.name == "atom")
    for (auto [destination, value] : zip(op.elements(0, count), before))
      op.write(destination, toBits(op, value));
}

void atomic(Operation &op) {
  Access access{op};
  unsigned first = op.name == "atom";
  Value *address = op.pointer(op.operand(first), access.space);
  access.before();
  if (access.count > 1) {
    addVector(op, address, access.count, first + 1);
  } else {
    Value *old = update(op, address, op.read(first + 1), first + 2);
    if (first)
      op.write(old);
  }
  access.after();
}

void convertAddress(Operation &op) {
  bool fromGeneric = op.take("to");
  StringRef space = takeSpace(op);
  Value *pointer = op.pointer(op.operand(1), fromGeneric ? "" : space);
  if (fromGeneric && space.starts_with("shared"))
    return op.write(op.CreatePtrToInt(op.CreateAddrSpaceCast(pointer, op.getPtrTy(SharedSpace)), op.getInt32Ty()));
  op.write(toBits(op, pointer));
}

void testSpace(Operation &op) {
  // Constant variables are in global memory, and parameters are copied when their address is taken.
  static constexpr int spaces[] = {
      __CHIP_SPACE_GLOBAL, __CHIP_SPACE_SHARED, __CHIP_SPACE_SHARED, __CHIP_SPACE_LOCAL, -1, -1};
  int wanted = spaces[op.choose({"global", "shared", "shared::cta", "local", "const", "param"})];
  Value *space = op.callPure("__chip_space_of", op.getInt32Ty(), op.pointer(op.operand(1), ""));
  op.write(op.CreateICmpEQ(space, op.getInt32(wanted)));
}

/// The copy is done at once, so there is never anything to wait for.
void copyAsynchronously(Operation &op) {
  op.require(op.take("async"));
  if (!op.takeOneOf({"commit_group", "wait_group", "wait_all"}).empty())
    return;
  if (op.take("mbarrier")) {
    op.require(op.take("arrive"));
    Value *barrier = op.pointer(op.operand(0), takeSpace(op));
    op.callWord("__chip_ptx_mbarrier_arrive", {barrier, op.getInt32(op.take("noinc")), op.getInt32(0)});
    return;
  }
  op.choose({"ca", "cg"});
  op.choose({"shared", "shared::cta"});
  op.require(op.take("global"));
  size_t operands = op.operandCount() - op.take("L2::cache_hint");
  takeCacheHints(op);
  uint64_t bytes = op.constant(2);
  op.require(bytes == 4 || bytes == 8 || bytes == 16);
  Value *present = op.getInt32(bytes);
  if (operands > 3) {
    AllocaInst *named = op.operand(3).kind == Operand::Name ? op.registers.find(op.operand(3).text) : nullptr;
    present = named && named->getAllocatedType()->isIntegerTy(1)
                  ? op.CreateSelect(op.read(3, pred), op.getInt32(0), present)
                  : op.read(3, u32);
  }
  op.call("__chip_ptx_copy" + Twine(bytes), op.getVoidTy(),
          {op.pointer(op.operand(0), "shared"), op.pointer(op.operand(1), "global"), present});
}

void hint(Operation &op) {
  takeSpace(op);
  op.require(takeCacheHints(op));
}

void createPolicy(Operation &op) {
  op.takeOneOf({"fractional", "range", "cvt"});
  hint(op);
  op.write(op.getInt64(0));
}

void anyFence(Operation &op) {
  op.takeOneOf({"sc", "acq_rel", "acquire", "release"});
  fence(op, takeScope(op));
}

constexpr Row rows[] = {
    {"ld", Numbers, 3, load},
    {"ldu", Numbers, 2, load},
    {"st", Numbers, 3, store},
    {"atom", Integers | Reals, 5, atomic},
    {"red", Words | Reals, 3, atomic},
    {"membar", Untyped, 0, anyFence},
    {"fence", Untyped, 0, anyFence},
    {"cvta", Words, 2, convertAddress},
    {"isspacep", Untyped, 2, testSpace},
    {"cp", Untyped | Int64, 5, copyAsynchronously},
    {"prefetch", Untyped, 1, hint},
    {"prefetchu", Untyped, 1, hint},
    {"applypriority", Untyped, 2, hint},
    {"discard", Untyped, 2, hint},
    {"createpolicy", Int64, 4, createPolicy},
};

} // namespace

ArrayRef<Row> memoryRows() { return rows; }

} // namespace chip::ptx
