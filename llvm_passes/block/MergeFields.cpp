// A gather costs as much for a byte as for a cache line, and vectors of bytes are awkward to permute and to mask. So a
// thread's neighbouring fields are loaded and stored at once: as a word, or as an array that widenRow transposes.
#include "block/Address.h"
#include "block/Passes.h"
#include "block/Shapes.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace chip {
namespace {

constexpr int64_t wordBytes = 4;

struct Field {
  Instruction *access;
  int64_t offset;
};

/// Loads that can all be made at the first of them, or stores at the last. They have one size and do not overlap.
using Record = SmallVector<Field, 4>;

int64_t sizeOf(Instruction *access) {
  return static_cast<int64_t>(access->getDataLayout().getTypeStoreSize(getLoadStoreType(access)));
}

bool isPlainAccess(const Instruction &access) {
  return isa<LoadInst, StoreInst>(access) && !access.isAtomic() && !access.isVolatile();
}

bool isField(Instruction &access) {
  return isPlainAccess(access) &&
         is_contained({8u, 16u, 32u, 64u}, getLoadStoreType(&access)->getPrimitiveSizeInBits().getFixedValue());
}

Address addressOf(Instruction *access) { return {getLoadStorePointerOperand(access), access->getDataLayout()}; }

/// Whether one thread's `access` may change places with `other`.
bool mayPass(Instruction *access, Instruction *other) {
  if (isa<LoadInst>(access) ? !other->mayWriteToMemory() : !other->mayReadOrWriteMemory())
    return true;
  if (!isPlainAccess(*other))
    return false;
  Address own = addressOf(access), theirs = addressOf(other);
  if (own.differsByConstant(theirs))
    return own.offset + sizeOf(access) <= theirs.offset || theirs.offset + sizeOf(other) <= own.offset;
  auto excludes = [](const Instruction *first, const Instruction *second) {
    const MDNode *scopes = first->getMetadata(LLVMContext::MD_alias_scope);
    const MDNode *avoided = second->getMetadata(LLVMContext::MD_noalias);
    return scopes && avoided && scopes->getNumOperands() &&
           all_of(scopes->operands(), [&](const MDOperand &scope) { return is_contained(avoided->operands(), scope); });
  };
  return excludes(access, other) || excludes(other, access);
}

/// `accesses` begins with the record's lead and goes on in the direction from which fields come to it.
Record takeRecord(ArrayRef<Instruction *> accesses, SmallPtrSetImpl<Instruction *> &taken) {
  constexpr size_t farthest = 128;
  Instruction *lead = accesses.front();
  Address first = addressOf(lead);
  Record record{{lead, first.offset}};
  for (size_t index = 1; index < std::min(accesses.size(), farthest); index++) {
    Instruction *access = accesses[index];
    if (access->getOpcode() != lead->getOpcode() || !isField(*access) || sizeOf(access) != sizeOf(lead) ||
        taken.contains(access))
      continue;
    Address address = addressOf(access);
    if (address.differsByConstant(first) &&
        all_of(record, [&](const Field &field) { return std::abs(field.offset - address.offset) >= sizeOf(lead); }) &&
        all_of(accesses.take_front(index), [&](Instruction *other) { return mayPass(access, other); })) {
      record.push_back({access, address.offset});
      taken.insert(access);
    }
  }
  return record;
}

/// `fields` follow each other in memory.
void merge(ArrayRef<Field> fields) {
  bool stores = isa<StoreInst>(fields.front().access);
  const Field &place =
      *min_element(fields, [&](const Field &a, const Field &b) { return a.access->comesBefore(b.access) != stores; });
  IRBuilder<> builder(place.access);
  unsigned bits = 8 * sizeOf(place.access);
  bool isRow = fields.size() * bits > 64;
  Type *part = builder.getIntNTy(bits);
  Type *type =
      isRow ? static_cast<Type *>(ArrayType::get(part, fields.size())) : builder.getIntNTy(fields.size() * bits);
  Value *pointer = builder.CreatePtrAdd(getLoadStorePointerOperand(place.access),
                                        builder.getInt64(fields.front().offset - place.offset));
  Align alignment = getLoadStoreAlignment(fields.front().access);
  Value *whole = Constant::getNullValue(type);
  if (!stores)
    whole = builder.CreateAlignedLoad(type, pointer, alignment);
  for (auto [index, field] : enumerate(fields)) {
    if (stores) {
      Value *value = builder.CreateBitCast(builder.CreateFreeze(field.access->getOperand(0)), part);
      whole = isRow ? builder.CreateInsertValue(whole, value, index)
                    : builder.CreateOr(builder.CreateShl(builder.CreateZExt(value, type), index * bits), whole);
    } else {
      Value *value = isRow ? builder.CreateExtractValue(whole, index)
                           : builder.CreateTrunc(builder.CreateLShr(whole, index * bits), part);
      field.access->replaceAllUsesWith(builder.CreateBitCast(value, field.access->getType()));
    }
  }
  if (stores)
    builder.CreateAlignedStore(whole, pointer, alignment);
  for (const Field &field : fields)
    field.access->eraseFromParent();
}

void mergeRuns(Record &record) {
  int64_t size = sizeOf(record.front().access);
  sort(record, [](const Field &a, const Field &b) { return a.offset < b.offset; });
  // Small fields make a word first.
  auto [fewest, most] =
      size < wordBytes ? std::pair(wordBytes / size, wordBytes / size) : std::pair<int64_t, int64_t>(2, partLanes / 2);
  for (ArrayRef<Field> rest = record; !rest.empty();) {
    int64_t count = 1;
    for (int64_t more = fewest; more <= std::min(most, std::ssize(rest)); more *= 2)
      if (rest[more - 1].offset - rest[0].offset == (more - 1) * size)
        count = more;
    if (count > 1)
      merge(rest.take_front(count));
    rest = rest.drop_front(count);
  }
}

/// Merges the accesses of one kind that are `wanted`.
void mergeAll(Function &kernel, unsigned opcode, const SmallPtrSetImpl<Instruction *> &wanted) {
  std::vector<Record> records;
  for (BasicBlock &block : kernel) {
    auto accesses = to_vector(make_filter_range(
        make_pointer_range(block), [](Instruction *instruction) { return instruction->mayReadOrWriteMemory(); }));
    if (opcode == Instruction::Store)
      std::ranges::reverse(accesses);
    SmallPtrSet<Instruction *, 16> taken;
    for (auto [index, lead] : enumerate(accesses))
      if (lead->getOpcode() == opcode && wanted.contains(lead) && !taken.contains(lead))
        records.push_back(takeRecord(ArrayRef(accesses).drop_front(index), taken));
  }
  for_each(records, mergeRuns);
}

} // namespace

void mergeFields(Function &kernel, Gang gang) {
  for (bool small : {true, false}) {
    SmallVector<Instruction *> fields;
    for (Instruction &access : instructions(kernel))
      if (isField(access) && (sizeOf(&access) < wordBytes) == small)
        fields.push_back(&access);
    if (fields.empty())
      continue;
    BlockTree tree(kernel);
    Shapes shapes(kernel, gang, &tree);
    SmallPtrSet<Instruction *, 16> loads, stores;
    for (Instruction *access : fields) {
      const Shape &shape = shapes.of(getLoadStorePointerOperand(access));
      // Words that overlap between lanes would turn a vector access into a gather.
      if (shape.isFarApart(sizeOf(access)) || (small && shape.isSloped() && shape.distance(0, 1) % wordBytes == 0))
        (isa<LoadInst>(access) ? loads : stores).insert(access);
    }
    mergeAll(kernel, Instruction::Load, loads);
    mergeAll(kernel, Instruction::Store, stores);
  }
}

} // namespace chip
