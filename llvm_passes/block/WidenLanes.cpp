// What a gang does one lane at a time.
#include "block/Widen.h"

#include "block/Address.h"
#include "simt/SharedMemory.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

#include <numeric>

using namespace llvm;

namespace chip {
namespace {

using LaneBody = function_ref<Value *(Value *lane, Value *carried)>;

/// A loop that runs at least once. `trip` changes the variables, of which null ones are left out, and says whether
/// to go on.
void repeat(IRBuilderBase &builder, ArrayRef<Value **> variables, function_ref<Value *()> trip) {
  BasicBlock *before = builder.GetInsertBlock();
  BasicBlock *top = BasicBlock::Create(builder.getContext(), "", before->getParent());
  BasicBlock *after = BasicBlock::Create(builder.getContext(), "", before->getParent());
  builder.CreateBr(top);
  builder.SetInsertPoint(top);
  SmallVector<std::pair<PHINode *, Value **>> phis;
  for (Value **variable : variables)
    if (*variable) {
      PHINode *phi = builder.CreatePHI((*variable)->getType(), 2);
      phi->addIncoming(std::exchange(*variable, phi), before);
      phis.emplace_back(phi, variable);
    }
  Value *again = trip();
  for (auto [phi, variable] : phis)
    phi->addIncoming(*variable, builder.GetInsertBlock());
  builder.CreateCondBr(again, top, after);
  builder.SetInsertPoint(after);
}

Value *countTo(IRBuilderBase &builder, unsigned count, Value *carried, LaneBody body) {
  Value *index = builder.getInt64(0);
  repeat(builder, {&index, &carried}, [&] {
    carried = body(index, carried);
    index = builder.CreateAdd(index, builder.getInt64(1));
    return builder.CreateICmpNE(index, builder.getInt64(count));
  });
  return carried;
}

/// `bits` is not zero.
Value *forEachBit(IRBuilderBase &builder, Value *bits, Value *first, Value *carried, LaneBody body) {
  repeat(builder, {&bits, &carried}, [&] {
    Value *bit = builder.CreateBinaryIntrinsic(Intrinsic::cttz, bits, builder.getTrue());
    carried = body(builder.CreateAdd(first, bit), carried);
    bits = builder.CreateAnd(bits, builder.CreateSub(bits, builder.getInt64(1)));
    return builder.CreateIsNotNull(bits);
  });
  return carried;
}

/// An operand, in a form from which a loop can take any lane's.
class LaneOperand {
public:
  LaneOperand(WideValues &wide, Value *value) : wide(wide) {
    if (wide.shapes.of(value).isUniform())
      uniform = wide.lane(value, 0);
    else if (value->getType()->isPointerTy())
      lanes.emplace(wide, address.emplace(wide, value).indices);
    else
      lanes.emplace(wide, wide.parts(value));
  }

  Value *get(Value *lane) const {
    if (uniform)
      return uniform;
    return address ? address->at(wide.builder, lanes->get(lane)) : lanes->get(lane);
  }

private:
  WideValues &wide;
  Value *uniform = nullptr;
  std::optional<IndexedAddress> address;
  std::optional<LaneArray> lanes;
};

/// The reduction that merges the operands of `operation` into one, and the operand that changes nothing.
std::optional<std::pair<Intrinsic::ID, APInt>> reductionFor(AtomicRMWInst::BinOp operation, unsigned bits) {
  switch (operation) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub: return {{Intrinsic::vector_reduce_add, APInt::getZero(bits)}};
  case AtomicRMWInst::And: return {{Intrinsic::vector_reduce_and, APInt::getAllOnes(bits)}};
  case AtomicRMWInst::Or: return {{Intrinsic::vector_reduce_or, APInt::getZero(bits)}};
  case AtomicRMWInst::Xor: return {{Intrinsic::vector_reduce_xor, APInt::getZero(bits)}};
  case AtomicRMWInst::Min: return {{Intrinsic::vector_reduce_smin, APInt::getSignedMaxValue(bits)}};
  case AtomicRMWInst::Max: return {{Intrinsic::vector_reduce_smax, APInt::getSignedMinValue(bits)}};
  case AtomicRMWInst::UMin: return {{Intrinsic::vector_reduce_umin, APInt::getAllOnes(bits)}};
  case AtomicRMWInst::UMax: return {{Intrinsic::vector_reduce_umax, APInt::getZero(bits)}};
  default: return std::nullopt;
  }
}

void updateOnce(WideValues &wide, AtomicRMWInst &atomic, Intrinsic::ID reduction, const APInt &neutral) {
  auto &builder = wide.builder;
  auto merge = atomic.getOperation() == AtomicRMWInst::Sub ? AtomicRMWInst::Add : atomic.getOperation();
  Value *total = nullptr;
  for (auto [values, mask] : zip(wide.parts(atomic.getValOperand()), wide.mask())) {
    Value *part = builder.CreateSelect(mask, values, ConstantInt::get(values->getType(), neutral));
    total = total ? buildAtomicRMWValue(merge, builder, total, part) : part;
  }
  builder.CreateAtomicRMW(atomic.getOperation(), wide.lane(atomic.getPointerOperand(), 0),
                          builder.CreateUnaryIntrinsic(reduction, total), atomic.getAlign(), atomic.getOrdering());
}

/// Applies the lanes' updates in order to a copy, so that each rounds as it would alone, and publishes the last value.
void updateInOrder(WideValues &wide, AtomicRMWInst &atomic) {
  auto &builder = wide.builder;
  Type *type = atomic.getType(), *word = builder.getIntNTy(type->getPrimitiveSizeInBits());
  Value *pointer = wide.lane(atomic.getPointerOperand(), 0);
  LaneOperand operand(wide, atomic.getValOperand());
  LaneArray results(wide, type);
  auto apply = [&](Value *first) {
    return builder.CreateBitCast(forEachLane(wide, builder.CreateBitCast(first, type),
                                             [&](Value *lane, Value *value) {
                                               results.set(lane, value);
                                               return buildAtomicRMWValue(atomic.getOperation(), builder, value,
                                                                          operand.get(lane));
                                             }),
                                 word);
  };
  LoadInst *first = builder.CreateAlignedLoad(word, pointer, atomic.getAlign());
  if (isShared(atomic.getPointerOperand())) {
    builder.CreateAlignedStore(apply(first), pointer, atomic.getAlign());
  } else {
    AtomicOrdering ordering = AtomicOrdering::Monotonic;
    first->setAtomic(ordering);
    Value *seen = first;
    repeat(builder, &seen, [&] {
      Value *swap = builder.CreateAtomicCmpXchg(pointer, seen, apply(seen), atomic.getAlign(), ordering, ordering);
      seen = builder.CreateExtractValue(swap, 0);
      return builder.CreateNot(builder.CreateExtractValue(swap, 1));
    });
  }
  wide[&atomic].parts = results.parts();
}

} // namespace

IndexedAddress::IndexedAddress(WideValues &wide, Value *pointer, int64_t offset) : pointerType(pointer->getType()) {
  auto &builder = wide.builder;
  auto isUniform = [&](Value *value) { return wide.shapes.of(value).isUniform(); };
  auto differs = [&](const auto &term) { return !isUniform(term.first); };
  Address address(pointer, builder.GetInsertBlock()->getDataLayout(), isUniform);
  if (!isUniform(address.root) || none_of(address.scales, differs)) {
    indices = wide.parts(pointer);
    for (Value *&index : indices)
      index = builder.CreateAdd(index, ConstantInt::get(index->getType(), offset));
    return;
  }
  base = builder.CreatePtrAdd(wide.lane(address.root, 0), builder.getInt64(address.offset + offset));
  stride = 0;
  for (const auto &term : address.scales)
    if (differs(term))
      stride = std::gcd(stride, term.second);
    else
      base = builder.CreatePtrAdd(base, builder.CreateMul(wide.lane(term.first, 0), builder.getInt64(term.second)));
  for (auto [index, scale] : make_filter_range(address.scales, differs)) {
    Parts term = wide.parts(index);
    Constant *factor = ConstantInt::get(term.front()->getType(), scale / stride);
    indices = wide.eachPart([&](unsigned part) {
      Value *scaled = factor->isOneValue() ? term[part] : builder.CreateMul(term[part], factor);
      return indices.empty() ? scaled : builder.CreateAdd(indices[part], scaled);
    });
  }
}

Value *IndexedAddress::at(IRBuilderBase &builder, Value *index) const {
  if (!base)
    return builder.CreateIntToPtr(index, index->getType()->getWithNewType(pointerType));
  if (stride <= 8 && isPowerOf2_64(stride))
    return builder.CreateGEP(builder.getIntNTy(8 * stride), base, index);
  return builder.CreatePtrAdd(base, builder.CreateMul(index, ConstantInt::get(index->getType(), stride)));
}

LaneArray::LaneArray(WideValues &wide, Type *type) : wide(wide), type(wide.elementType(type)), stored(this->type) {
  if (stored->isIntegerTy())
    stored = wide.builder.getIntNTy(PowerOf2Ceil(std::max(8u, stored->getIntegerBitWidth())));
  memory = wide.scratch(stored, wide.gang.width);
}

LaneArray::LaneArray(WideValues &wide, const Parts &parts)
    : LaneArray(wide, parts.front()->getType()->getScalarType()) {
  for (auto [part, values] : enumerate(parts))
    wide.builder.CreateAlignedStore(wide.builder.CreateZExt(values, wide.partType(stored)),
                                    address(wide.builder.getInt64(part * partLanes)), Align(partLanes));
}

Value *LaneArray::address(Value *lane) const { return wide.builder.CreateInBoundsGEP(stored, memory, lane); }

Value *LaneArray::get(Value *lane) const {
  return wide.builder.CreateTrunc(wide.builder.CreateLoad(stored, address(lane)), type);
}

void LaneArray::set(Value *lane, Value *value) const {
  wide.builder.CreateStore(wide.builder.CreateZExt(wide.toElement(value), stored), address(lane));
}

Parts LaneArray::parts() const {
  return wide.eachPart([&](unsigned part) {
    Value *from = address(wide.builder.getInt64(part * partLanes));
    return wide.builder.CreateTrunc(wide.builder.CreateAlignedLoad(wide.partType(stored), from, Align(partLanes)),
                                    wide.partType(type));
  });
}

Value *forEachLane(WideValues &wide, Value *carried, LaneBody body) {
  auto &builder = wide.builder;
  unsigned width = wide.gang.width;
  if (wide.allRun())
    return countTo(builder, width, carried, body);
  if (const Shape &running = wide.shapes.of(wide.running); running.isConstant()) {
    auto lanes = to_vector(make_filter_range(seq(width), [&](unsigned lane) { return running.at(lane); }));
    if (lanes.size() == 1)
      return body(builder.getInt64(lanes.front()), carried);
  }
  constexpr unsigned wordLanes = 64;
  Parts mask = wide.mask();
  if (width <= wordLanes)
    return forEachBit(builder, wide.bits(mask, 0, width), builder.getInt64(0), carried, body);
  Type *word = builder.getInt64Ty();
  Value *words = wide.scratch(word, width / wordLanes);
  for (unsigned first = 0; first < width; first += wordLanes)
    builder.CreateStore(wide.bits(mask, first, wordLanes), builder.CreateConstGEP1_64(word, words, first / wordLanes));
  return countTo(builder, width / wordLanes, carried, [&](Value *index, Value *sofar) -> Value * {
    Value *bits = builder.CreateLoad(word, builder.CreateGEP(word, words, index));
    Value *first = builder.CreateMul(index, builder.getInt64(wordLanes));
    auto listed = [](Value *value) { return value ? Parts{value} : Parts(); };
    Parts results = wide.branch(
        builder.CreateIsNotNull(bits), [&] { return listed(forEachBit(builder, bits, first, sofar, body)); },
        [&] { return listed(sofar); });
    return results.empty() ? nullptr : results.front();
  });
}

void serialize(WideValues &wide, Instruction &instruction) {
  SmallVector<LaneOperand> operands;
  for (Value *operand : instruction.operands())
    operands.emplace_back(wide, operand);
  SmallVector<std::pair<Value *, LaneArray>, 2> results;
  if (instruction.getType()->isAggregateType())
    for (User *field : instruction.users())
      results.emplace_back(field, LaneArray(wide, field->getType()));
  else if (!instruction.use_empty())
    results.emplace_back(&instruction, LaneArray(wide, instruction.getType()));

  forEachLane(wide, nullptr, [&](Value *lane, Value *) {
    Instruction *copy = instruction.clone();
    for (auto [use, operand] : zip(copy->operands(), operands))
      use = operand.get(lane);
    wide.builder.Insert(copy);
    for (auto &[value, array] : results) {
      auto *field = dyn_cast<ExtractValueInst>(value);
      array.set(lane, field ? wide.builder.CreateExtractValue(copy, field->getIndices()) : copy);
    }
    return nullptr;
  });
  for (auto &[value, array] : results)
    wide[value].parts = array.parts();
}

void widenAtomic(WideValues &wide, AtomicRMWInst &atomic) {
  Type *type = atomic.getType();
  if (!wide.shapes.of(atomic.getPointerOperand()).isUniform() || type->getScalarSizeInBits() < 32)
    return serialize(wide, atomic);
  auto reduction = reductionFor(atomic.getOperation(), type->getScalarSizeInBits());
  if (reduction && atomic.use_empty())
    updateOnce(wide, atomic, reduction->first, reduction->second);
  else
    updateInOrder(wide, atomic);
}

} // namespace chip
