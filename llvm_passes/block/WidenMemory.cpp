// Loads and stores. Addresses a known, short way apart become whole vectors and permutes; the rest are gathered.
#include "block/Widen.h"

#include "block/Address.h"
#include "simt/SharedMemory.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace chip {
namespace {

/// `lead` and the accesses after it that reach other fields of its struct, of which each lane has its own. Nothing in
/// between keeps them from being made at once.
SmallVector<Instruction *, 4> findFields(WideValues &wide, Instruction &lead) {
  SmallVector<Instruction *, 4> fields{&lead};
  const Shape &shape = wide.shapes.of(getLoadStorePointerOperand(&lead));
  if (!shape.isSloped())
    return fields;
  const DataLayout &layout = lead.getDataLayout();
  Address own(getLoadStorePointerOperand(&lead), layout);
  uint64_t bits = layout.getTypeSizeInBits(getLoadStoreType(&lead)), stride = std::abs(shape.distance(0, 1));
  SmallVector<int64_t, 4> offsets{own.offset};
  auto add = [&](Instruction &other) {
    if (other.getOpcode() != lead.getOpcode() || other.isAtomic() || other.isVolatile() || wide.isDefined(&other) ||
        getLoadStoreType(&other)->isArrayTy() || layout.getTypeSizeInBits(getLoadStoreType(&other)) != bits)
      return false;
    Address address(getLoadStorePointerOperand(&other), layout);
    if (!address.differsByConstant(own) || !all_of(offsets, [&](int64_t offset) {
          uint64_t distance = std::abs(address.offset - offset);
          return distance > 0 && distance < stride && 8 * distance % bits == 0;
        }))
      return false;
    offsets.push_back(address.offset);
    fields.push_back(&other);
    return true;
  };
  for (Instruction *other = lead.getNextNode(); other && 8 * stride > bits * fields.size();
       other = other->getNextNode())
    if (!add(*other) && (isa<LoadInst>(lead) ? other->mayWriteToMemory() : other->mayReadOrWriteMemory()))
      break;
  return fields;
}

/// The loads or stores of findFields, made as one.
class Access {
public:
  Access(WideValues &wide, ArrayRef<Instruction *> accesses)
      : wide(wide), builder(wide.builder), layout(accesses[0]->getDataLayout()),
        pointer(getLoadStorePointerOperand(accesses[0])), shape(wide.shapes.of(pointer)),
        type(wide.elementType(getLoadStoreType(accesses[0]))),
        size(static_cast<int64_t>(layout.getTypeStoreSize(type))),
        alignment(std::min(getLoadStoreAlignment(accesses[0]), Align(size))) {
    for (Instruction *access : accesses)
      fields.push_back(
          {access, Address(getLoadStorePointerOperand(access), layout).offset - Address(pointer, layout).offset});
  }

  void load() {
    Parts all = byShape([&] { return loadSlices(); }, [&] { return lookUp(); });
    for (auto [index, field] : enumerate(fields))
      wide[field.instruction].parts =
          reinterpret(ArrayRef(all).slice(index * wide.gang.parts(), wide.gang.parts()), field.instruction->getType());
  }

  void store() {
    for (Field &field : fields)
      field.values = reinterpret(wide.parts(field.instruction->getOperand(0)), type);
    byShape([&] { return storeSlices(), Parts(); }, [&] { return scatter(), Parts(); });
  }

private:
  struct Field {
    Instruction *instruction;
    int64_t offset;
    Parts values = {};
  };

  /// The memory that a slice of lanes touches, as consecutive vectors of the slice's length.
  struct Windows {
    /// Bytes from the first lane's address.
    int64_t start;
    /// For each field and lane, its element.
    SmallVector<int> places;
    /// For each element, the field and lane that touch it, or -1.
    SmallVector<int> owners;
    /// The number of elements up to the last one that is touched.
    unsigned used;
  };

  Parts reinterpret(ArrayRef<Value *> parts, Type *element) {
    return wide.eachPart([&](unsigned part) { return builder.CreateBitCast(parts[part], wide.partType(element)); });
  }

  Parts byShape(function_ref<Parts()> shaped, function_ref<Parts()> scattered) {
    return shape.isVarying() ? scattered() : wide.branch(wide.holds(pointer), shaped, scattered);
  }

  unsigned sliceLanes() const { return std::min(shape.group(), partLanes); }
  Type *vectorOf(unsigned lanes) const { return FixedVectorType::get(type, lanes); }

  Value *address(unsigned lane, int64_t offset) {
    Value *own = wide.lane(pointer, lane);
    return offset ? builder.CreatePtrAdd(own, builder.getInt64(offset)) : own;
  }

  std::optional<Windows> findWindows(unsigned first) const {
    unsigned lanes = sliceLanes();
    SmallVector<int64_t> offsets;
    for (const Field &field : fields)
      for (unsigned lane = first; lane < first + lanes; lane++)
        offsets.push_back(shape.distance(first, lane) + field.offset);
    auto [low, high] = std::minmax_element(offsets.begin(), offsets.end());
    uint64_t span = (static_cast<uint64_t>(*high) - *low) / size;
    if (span >= std::min<size_t>(lanes / 2 * fields.size(), partLanes) * lanes)
      return std::nullopt;
    Windows windows{*low, {}, SmallVector<int>(alignTo(span + 1, lanes), -1), static_cast<unsigned>(span + 1)};
    for (auto [index, offset] : enumerate(offsets)) {
      int place = static_cast<int>((offset - *low) / size);
      // An element's mask is its one owner's.
      if (offset % size || (windows.owners[place] >= 0 && !wide.allRun()))
        return std::nullopt;
      windows.owners[place] = static_cast<int>(index);
      windows.places.push_back(place);
    }
    return windows;
  }

  Value *sliceMask(unsigned first) { return wide.slice(wide.mask(), first, sliceLanes()); }

  Value *windowMask(ArrayRef<int> owners, unsigned first) {
    int lanes = static_cast<int>(owners.size());
    Value *mask = sliceMask(first);
    auto choices = map_to_vector(owners, [&](int owner) { return owner < 0 ? lanes : owner % lanes; });
    return wide.pick({mask, Constant::getNullValue(mask->getType())}, choices);
  }

  static bool isAll(Value *mask) { return isa<Constant>(mask) && cast<Constant>(mask)->isAllOnesValue(); }
  static bool isNone(Value *mask) { return isa<Constant>(mask) && cast<Constant>(mask)->isNullValue(); }

  Value *addresses(unsigned first, int64_t offset) {
    SmallVector<Constant *> steps;
    for (unsigned lane = first; lane < first + sliceLanes(); lane++)
      steps.push_back(builder.getInt64(shape.distance(first, lane)));
    return builder.CreatePtrAdd(address(first, offset), ConstantVector::get(steps));
  }

  Value *loadApart(unsigned first, const Field &field) {
    unsigned lanes = sliceLanes();
    Value *result = Constant::getNullValue(vectorOf(lanes));
    auto element = [&](unsigned lane) {
      return builder.CreateAlignedLoad(type, address(lane, field.offset), alignment);
    };
    if (shape.flatGroup() >= lanes)
      return wide.branch(
          wide.anyRuns(first, lanes), [&] { return Parts{builder.CreateVectorSplat(lanes, element(first))}; },
          [&] { return Parts{result}; })[0];
    if (!wide.allRun())
      return gatherPart(addresses(first, field.offset), sliceMask(first));
    for (unsigned lane = 0; lane < lanes; lane++)
      result = builder.CreateInsertElement(result, element(first + lane), lane);
    return result;
  }

  Parts loadWindows(unsigned first, const Windows &windows) {
    unsigned lanes = sliceLanes();
    Parts loaded;
    for (unsigned start = 0; start < windows.used; start += lanes) {
      Value *from = address(first, windows.start + start * size), *zero = Constant::getNullValue(vectorOf(lanes));
      Value *mask = windowMask(ArrayRef(windows.owners).slice(start, lanes), first);
      // What lies between two elements that are read can be read too.
      if (isNone(mask))
        loaded.push_back(zero);
      else if (isAll(mask) || (wide.allRun() && start + lanes <= windows.used))
        loaded.push_back(builder.CreateAlignedLoad(vectorOf(lanes), from, alignment));
      else
        loaded.push_back(builder.CreateMaskedLoad(vectorOf(lanes), from, alignment, mask, zero));
    }
    return loaded;
  }

  Parts loadSlices() {
    unsigned lanes = sliceLanes();
    SmallVector<Parts> slices(fields.size());
    for (unsigned first = 0; first < wide.gang.width; first += lanes) {
      std::optional<Windows> windows = shape.flatGroup() >= lanes ? std::nullopt : findWindows(first);
      Parts picked = windows ? wide.pickMany(loadWindows(first, *windows), windows->places) : Parts();
      for (auto [index, field] : enumerate(fields))
        slices[index].push_back(windows ? picked[index] : loadApart(first, field));
    }
    Parts all;
    for (const Parts &field : slices)
      all.append(wide.join(field));
    return all;
  }

  void storeApart(unsigned first, const Field &field) {
    unsigned lanes = sliceLanes();
    Value *values = wide.slice(field.values, first, lanes);
    if (!wide.allRun()) {
      builder.CreateMaskedScatter(values, addresses(first, field.offset), alignment, sliceMask(first));
      return;
    }
    for (unsigned lane = 0; lane < lanes; lane++)
      builder.CreateAlignedStore(builder.CreateExtractElement(values, lane), address(first + lane, field.offset),
                                 alignment);
  }

  void storeWindows(unsigned first, const Windows &windows) {
    unsigned lanes = sliceLanes();
    auto values = map_to_vector(fields, [&](const Field &field) { return wide.slice(field.values, first, lanes); });
    Parts picked = wide.pickMany(values, windows.owners);
    for (unsigned start = 0; start < windows.used; start += lanes) {
      ArrayRef<int> owners = ArrayRef(windows.owners).slice(start, lanes);
      Value *to = address(first, windows.start + start * size), *mask = windowMask(owners, first);
      if (isAll(mask))
        builder.CreateAlignedStore(picked[start / lanes], to, alignment);
      else if (!isNone(mask))
        builder.CreateMaskedStore(picked[start / lanes], to, alignment, mask);
    }
  }

  /// Of the lanes that write to one place, the last wins.
  void storeLast(unsigned first, const Field &field) {
    unsigned lanes = sliceLanes();
    Value *running = wide.bits(wide.mask(), first, lanes);
    wide.when(builder.CreateIsNotNull(running), [&] {
      Value *last = builder.CreateXor(builder.CreateBinaryIntrinsic(Intrinsic::ctlz, running, builder.getTrue()), 63);
      builder.CreateAlignedStore(builder.CreateExtractElement(wide.slice(field.values, first, lanes), last),
                                 address(first, field.offset), alignment);
    });
  }

  void storeSlices() {
    for (unsigned first = 0; first < wide.gang.width; first += sliceLanes())
      if (shape.flatGroup() >= sliceLanes())
        for (const Field &field : fields)
          storeLast(first, field);
      else if (std::optional<Windows> windows = findWindows(first))
        storeWindows(first, *windows);
      else
        for (const Field &field : fields)
          storeApart(first, field);
  }

  Parts scatteredAddresses(const Field &field) {
    IndexedAddress indexed(wide, pointer, field.offset);
    return wide.eachPart([&](unsigned part) { return indexed.at(builder, indexed.indices[part]); });
  }

  /// Processors gather nothing smaller than a word. An aligned word never reaches into another page.
  Value *gatherPart(Value *from, Value *mask) {
    Type *vector = from->getType()->getWithNewType(type);
    if (size >= wordBytes || alignment < size)
      return builder.CreateMaskedGather(vector, from, alignment, mask, Constant::getNullValue(vector));
    Type *words = vector->getWithNewType(builder.getInt32Ty());
    Value *within =
        builder.CreateAnd(builder.CreatePtrToInt(from, vector->getWithNewType(builder.getInt64Ty())), wordBytes - 1);
    Value *word = builder.CreateMaskedGather(words, builder.CreatePtrAdd(from, builder.CreateNeg(within)),
                                             Align(wordBytes), mask, Constant::getNullValue(words));
    word = builder.CreateLShr(word, builder.CreateShl(builder.CreateTrunc(within, words), 3));
    return builder.CreateBitCast(builder.CreateTrunc(word, words->getWithNewBitWidth(8 * size)), vector);
  }

  Parts gather() {
    Parts all;
    for (const Field &field : fields)
      for (auto [from, mask] : zip(scatteredAddresses(field), wide.mask()))
        all.push_back(gatherPart(from, mask));
    return all;
  }

  /// How many elements the lanes seem to choose among, going by the index's bits or the array's type.
  uint64_t likelyEntries() const {
    auto *step = dyn_cast<GetElementPtrInst>(pointer);
    if (!step || !step->hasIndices())
      return UINT64_MAX;
    uint64_t entries = computeKnownBits(*std::prev(step->idx_end()), layout).getMaxValue().getLimitedValue(1 << 30) + 1;
    Type *array = step->getSourceElementType();
    bool sized = step->getNumIndices() == 2 && array->isArrayTy() && array->getArrayNumElements() > 1;
    return sized ? std::min(entries, array->getArrayNumElements()) : entries;
  }

  /// A small table is loaded whole and permuted. That is safe if it lies in one page, which some lane reads.
  Parts lookUp() {
    constexpr uint64_t pageBytes = 4096;
    uint64_t entries = likelyEntries();
    if (!shape.isVarying() || size != wordBytes || entries > partLanes || wide.capabilities.vectorBits < 512)
      return gather();
    IndexedAddress table(wide, pointer);
    if (!table.base || table.stride != wordBytes)
      return gather();
    Value *place = builder.CreateAnd(builder.CreatePtrToInt(table.base, builder.getInt64Ty()), pageBytes - 1);
    Parts mask = wide.mask();
    Value *outside = wide.any(wide.eachPart([&](unsigned part) {
      Value *index = table.indices[part];
      return builder.CreateLogicalAnd(mask[part],
                                      builder.CreateICmpUGE(index, ConstantInt::get(index->getType(), entries)));
    }));
    Value *crosses = builder.CreateICmpUGT(place, builder.getInt64(pageBytes - entries * size));
    auto permute = [&] {
      auto present =
          map_to_vector(seq(partLanes), [&](unsigned lane) -> Constant * { return builder.getInt1(lane < entries); });
      Type *vector = vectorOf(partLanes);
      Value *whole = builder.CreateMaskedLoad(vector, table.base, alignment, ConstantVector::get(present),
                                              Constant::getNullValue(vector));
      return wide.eachPart([&](unsigned part) {
        return wide.permute(whole, builder.CreateTrunc(table.indices[part], wide.partType(builder.getInt32Ty())));
      });
    };
    return wide.branch(builder.CreateOr(outside, crosses), [&] { return gather(); }, permute);
  }

  void scatter() {
    for (const Field &field : fields) {
      // Without an instruction for it, a scatter would become a branch for each lane.
      if (size < wordBytes || wide.capabilities.vectorBits < 512) {
        serialize(wide, *field.instruction);
        continue;
      }
      for (auto [values, to, mask] : zip(field.values, scatteredAddresses(field), wide.mask()))
        builder.CreateMaskedScatter(values, to, alignment, mask);
    }
  }

  static constexpr int64_t wordBytes = 4;

  WideValues &wide;
  IRBuilderBase &builder;
  const DataLayout &layout;
  Value *pointer;
  const Shape &shape;
  Type *type;
  int64_t size;
  Align alignment;
  SmallVector<Field, 4> fields;
};

/// Vector accesses are neither atomic nor volatile, which only memory that other work-items see needs.
bool suitsVectors(Instruction &access) {
  uint64_t bits = access.getDataLayout().getTypeSizeInBits(getLoadStoreType(&access));
  return bits >= 8 && isPowerOf2_64(bits) &&
         (!(access.isAtomic() || access.isVolatile()) || isShared(getLoadStorePointerOperand(&access)));
}

/// The access as a scalar one, for each run of `lanes` lanes that has a running lane.
SmallVector<Value *, 1> accessByGroup(WideValues &wide, Instruction &access, unsigned lanes) {
  SmallVector<Value *, 1> results;
  for (unsigned first = 0; first < wide.gang.width; first += lanes) {
    auto perform = [&] {
      Instruction *copy = access.clone();
      for (Use &operand : copy->operands())
        operand = wide.lane(operand, first);
      wide.builder.Insert(copy);
      return isa<LoadInst>(copy) ? Parts{copy} : Parts();
    };
    auto skip = [&] { return isa<LoadInst>(access) ? Parts{Constant::getNullValue(access.getType())} : Parts(); };
    results.append(wide.branch(wide.anyRuns(first, lanes), perform, skip));
  }
  return results;
}

} // namespace

void widenLoad(WideValues &wide, LoadInst &load) {
  if (const Shape &shape = wide.shapes.of(&load); !shape.isVarying())
    wide.define(&load, {accessByGroup(wide, load, shape.group()), nullptr, {}});
  else if (!suitsVectors(load))
    serialize(wide, load);
  else
    Access(wide, findFields(wide, load)).load();
}

void widenStore(WideValues &wide, StoreInst &store) {
  const Shape &address = wide.shapes.of(store.getPointerOperand()), &value = wide.shapes.of(store.getValueOperand());
  unsigned lanes = std::min(address.flatGroup(), value.flatGroup());
  if (auto waiting = wide.postponed.find(&store); waiting != wide.postponed.end()) {
    Access(wide, waiting->second).store();
  } else if (lanes >= Shape::smallestGroup && address.isFlatOver(lanes) && value.isFlatOver(lanes)) {
    accessByGroup(wide, store, lanes);
  } else if (!suitsVectors(store)) {
    serialize(wide, store);
  } else if (SmallVector<Instruction *, 4> fields = findFields(wide, store); fields.size() == 1) {
    Access(wide, fields).store();
  } else {
    for (Instruction *field : drop_end(fields))
      wide.define(field, {});
    wide.postponed[fields.back()] = fields;
  }
}

} // namespace chip
