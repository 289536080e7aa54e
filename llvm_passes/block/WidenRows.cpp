// The arrays of mergeFields. Each lane's is one short vector in memory, and the gang transposes them.
#include "block/Widen.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace chip {
namespace {

class Rows {
public:
  Rows(WideValues &wide, Instruction &access)
      : wide(wide), builder(wide.builder), pointer(getLoadStorePointerOperand(&access)),
        alignment(getLoadStoreAlignment(&access)), length(getLoadStoreType(&access)->getArrayNumElements()),
        type(FixedVectorType::get(getLoadStoreType(&access)->getArrayElementType(), length)) {
    const Shape &shape = wide.shapes.of(pointer);
    if (!shape.isVarying() && !shape.guessed && wide.allRun())
      return;
    Parts parts = indexed.emplace(wide, pointer).indices;
    indices.emplace(wide, wide.allRun() || isa<StoreInst>(access) ? parts : standInForIdleLanes(parts));
  }

  /// For each field, its value in the lanes of `part`.
  Parts load(unsigned part) {
    Parts packed;
    for (unsigned lane = part * partLanes; packed.size() < length;) {
      SmallVector<Value *> rows;
      while (rows.size() < partLanes / length)
        rows.push_back(builder.CreateAlignedLoad(type, address(lane++), alignment));
      packed.push_back(concatenateVectors(builder, rows));
    }
    return wide.pickMany(packed, transposition(length, partLanes));
  }

  void store(unsigned part, ArrayRef<Value *> fields) {
    Parts packed = wide.pickMany(fields, transposition(partLanes, length));
    for (unsigned within = 0; within < partLanes; within++) {
      unsigned lane = part * partLanes + within;
      Value *row = wide.slice(packed, within * length, length);
      if (wide.allRun())
        builder.CreateAlignedStore(row, address(lane), alignment);
      else
        builder.CreateMaskedStore(row, address(lane), alignment,
                                  builder.CreateShuffleVector(wide.mask()[part], SmallVector<int>(length, within)));
    }
  }

private:
  /// The choices that make a matrix of this size from its transpose.
  static SmallVector<int> transposition(unsigned rows, unsigned columns) {
    SmallVector<int> choices;
    for (unsigned row = 0; row < rows; row++)
      append_range(choices, createStrideMask(row, rows, columns));
    return choices;
  }

  /// Idle lanes read what one of the running lanes does.
  Parts standInForIdleLanes(const Parts &own) {
    Parts mask = wide.mask();
    Value *zero = Constant::getNullValue(own.front()->getType()), *highest = zero;
    for (auto [runs, index] : zip(mask, own))
      highest = builder.CreateBinaryIntrinsic(Intrinsic::umax, highest, builder.CreateSelect(runs, index, zero));
    Value *standIn = builder.CreateVectorSplat(partLanes, builder.CreateIntMaxReduce(highest));
    return wide.eachPart([&](unsigned part) { return builder.CreateSelect(mask[part], own[part], standIn); });
  }

  Value *address(unsigned lane) {
    return indexed ? indexed->at(builder, indices->get(builder.getInt64(lane))) : wide.lane(pointer, lane);
  }

  WideValues &wide;
  IRBuilderBase &builder;
  Value *pointer;
  Align alignment;
  unsigned length;
  Type *type;
  std::optional<IndexedAddress> indexed;
  std::optional<LaneArray> indices;
};

} // namespace

void widenRow(WideValues &wide, Instruction &access) {
  Rows rows(wide, access);
  for (unsigned part = 0; part < wide.gang.parts(); part++) {
    if (isa<LoadInst>(access)) {
      Parts fields = rows.load(part);
      for (User *user : access.users())
        wide[user].parts.push_back(fields[cast<ExtractValueInst>(user)->getIndices().front()]);
      continue;
    }
    Parts fields;
    for (unsigned index = 0; index < getLoadStoreType(&access)->getArrayNumElements(); index++)
      fields.push_back(wide.parts(FindInsertedValue(access.getOperand(0), index))[part]);
    rows.store(part, fields);
  }
}

} // namespace chip
