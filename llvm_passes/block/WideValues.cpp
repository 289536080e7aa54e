#include "block/WideValues.h"

#include "block/Widen.h"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace chip {

WideValues::WideValues(Function &function, const Shapes &shapes, const Capabilities &capabilities)
    : shapes(shapes), gang(shapes.gang), capabilities(capabilities),
      builder(function.getContext(), TargetFolder(function.getDataLayout())) {}

Type *WideValues::elementType(Type *type) { return type->isPointerTy() ? builder.getInt64Ty() : type; }

Value *WideValues::toElement(Value *scalar) {
  return builder.CreateBitOrPointerCast(scalar, elementType(scalar->getType()));
}

Value *WideValues::fromElement(Value *element, Type *type) { return builder.CreateBitOrPointerCast(element, type); }

Parts WideValues::eachPart(function_ref<Value *(unsigned)> compute) const {
  Parts result;
  for (unsigned part = 0; part < gang.parts(); part++)
    result.push_back(compute(part));
  return result;
}

Parts WideValues::parts(Value *value) {
  if (auto entry = values.find(value); entry != values.end() && !entry->second.parts.empty())
    return entry->second.parts;
  if (auto entry = built.find({value, builder.GetInsertBlock()}); entry != built.end())
    return entry->second;
  Parts result = shapes.of(value).guessed ? widenArithmetic(*this, *cast<Instruction>(value)) : partsByShape(value);
  return built[{value, builder.GetInsertBlock()}] = result;
}

Parts WideValues::partsByShape(Value *value) {
  const Shape &shape = shapes.of(value);
  unsigned length = std::min(shape.group(), partLanes);
  Type *type = elementType(value->getType());
  Parts splats;
  for (unsigned first = 0; first < gang.width; first += length)
    splats.push_back(first % shape.group() ? splats.back()
                                           : builder.CreateVectorSplat(length, toElement(lane(value, first))));
  splats = join(splats);
  if (!shape.isSloped())
    return splats;
  return eachPart([&](unsigned part) {
    SmallVector<Constant *, partLanes> steps;
    for (unsigned lane = part * partLanes; steps.size() < partLanes; lane++)
      steps.push_back(ConstantInt::getSigned(type, shape.distance(lane & -shape.group(), lane)));
    return builder.CreateBinOp(shape.bits() == 1 ? Instruction::Xor : Instruction::Add, splats[part],
                               ConstantVector::get(steps));
  });
}

Value *WideValues::lane(Value *value, unsigned lane) {
  if (!isa<Instruction>(value))
    return value;
  const Shape &shape = shapes.of(value);
  Type *type = value->getType();
  if (shape.isVarying())
    return fromElement(builder.CreateExtractElement(parts(value)[lane / partLanes], lane % partLanes), type);
  if (shape.isConstant() && type->isIntegerTy())
    return ConstantInt::getSigned(type, shape.at(lane));
  Value *base = values[value].bases[lane / shape.group()];
  int64_t distance = shape.distance(lane & -shape.group(), lane);
  if (distance == 0)
    return base;
  if (type->isPointerTy())
    return builder.CreatePtrAdd(base, builder.getInt64(distance));
  return shape.bits() == 1 ? builder.CreateNot(base) : builder.CreateAdd(base, ConstantInt::getSigned(type, distance));
}

Value *WideValues::holds(Value *value) { return shapes.of(value).guessed ? values[value].holds : builder.getTrue(); }

Value *WideValues::pick(ArrayRef<Value *> sources, ArrayRef<int> choices) {
  int length = static_cast<int>(choices.size());
  Value *result = nullptr;
  SmallVector<int, partLanes> kept(length, PoisonMaskElem);
  for (auto [index, source] : enumerate(sources)) {
    SmallVector<int, partLanes> order = kept;
    for (int place = 0; place < length; place++)
      if (choices[place] >= 0 && choices[place] / length == static_cast<int>(index)) {
        order[place] = choices[place] % length + (result ? length : 0);
        kept[place] = place;
      }
    if (order == kept && (result || all_of(order, [](int place) { return place < 0; })))
      continue;
    if (result)
      result = builder.CreateShuffleVector(result, source, order);
    else
      result = order == kept ? source : builder.CreateShuffleVector(source, order);
  }
  return result ? result : PoisonValue::get(sources.front()->getType());
}

// Each half of the results first packs what it needs into fewer vectors, so n of them take about n log n shuffles.
Parts WideValues::pickMany(ArrayRef<Value *> sources, ArrayRef<int> choices) {
  size_t length = cast<FixedVectorType>(sources.front()->getType())->getNumElements(), count = choices.size() / length;
  Parts results;
  if (count < 4 || sources.size() < 4) {
    for (size_t index = 0; index < count; index++)
      results.push_back(pick(sources, choices.slice(index * length, length)));
    return results;
  }
  for (ArrayRef<int> half : {choices.take_front(count / 2 * length), choices.drop_front(count / 2 * length)}) {
    SmallVector<int> needed(make_filter_range(half, [](int choice) { return choice >= 0; }));
    sort(needed);
    needed.erase(llvm::unique(needed), needed.end());
    auto places = map_to_vector(half, [&](int choice) {
      return choice < 0 ? -1 : static_cast<int>(lower_bound(needed, choice) - needed.begin());
    });
    needed.resize(alignTo(std::max<size_t>(needed.size(), 1), length), -1);
    Parts packed;
    for (size_t first = 0; first < needed.size(); first += length)
      packed.push_back(pick(sources, ArrayRef(needed).slice(first, length)));
    results.append(pickMany(packed, places));
  }
  return results;
}

Value *WideValues::permute(ArrayRef<Value *> sources, Value *choices) {
  choices = builder.CreateFreeze(choices);
  Value *within = builder.CreateAnd(choices, partLanes - 1);
  // Code generators know this sequence as one instruction.
  auto permuted = map_to_vector(sources, [&](Value *source) {
    Value *result = PoisonValue::get(source->getType());
    for (uint64_t lane = 0; lane < partLanes; lane++)
      result = builder.CreateInsertElement(
          result, builder.CreateExtractElement(source, builder.CreateExtractElement(within, lane)), lane);
    return result;
  });
  if (sources.size() == 1)
    return permuted[0];
  return builder.CreateSelect(builder.CreateIsNull(builder.CreateAnd(choices, partLanes)), permuted[0], permuted[1]);
}

Value *WideValues::slice(const Parts &parts, unsigned first, unsigned count) {
  Value *part = parts[first / partLanes];
  return count == partLanes ? part
                            : builder.CreateShuffleVector(part, createSequentialMask(first % partLanes, count, 0));
}

Parts WideValues::join(ArrayRef<Value *> slices) {
  size_t each = slices.size() / gang.parts();
  return eachPart([&](unsigned part) {
    return each == 1 ? slices[part] : concatenateVectors(builder, slices.slice(part * each, each));
  });
}

Value *WideValues::bits(const Parts &flags, unsigned first, unsigned count) {
  auto partBits = [&](unsigned lane) {
    return builder.CreateZExt(builder.CreateBitCast(flags[lane / partLanes], builder.getIntNTy(partLanes)),
                              builder.getInt64Ty());
  };
  Value *result = partBits(first);
  if (count < partLanes)
    return builder.CreateAnd(builder.CreateLShr(result, first % partLanes), maskTrailingOnes<uint64_t>(count));
  for (unsigned done = partLanes; done < count; done += partLanes)
    result = builder.CreateOr(result, builder.CreateShl(partBits(first + done), done));
  return result;
}

Value *WideValues::scratch(Type *element, unsigned count) {
  BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  AllocaInst *memory = IRBuilder<>(&entry, entry.begin()).CreateAlloca(ArrayType::get(element, count));
  memory->setAlignment(Align(64));
  return memory;
}

Value *WideValues::any(const Parts &flags) {
  return builder.CreateIsNotNull(builder.CreateBitCast(builder.CreateOr(flags), builder.getIntNTy(partLanes)));
}

Value *WideValues::all(const Parts &flags) {
  Type *type = builder.getIntNTy(partLanes);
  return builder.CreateICmpEQ(builder.CreateBitCast(builder.CreateAnd(flags), type), Constant::getAllOnesValue(type));
}

Value *WideValues::anyRuns(unsigned first, unsigned count) {
  if (allRun() || count == gang.width)
    return builder.getTrue();
  if (shapes.of(running).isFlatOver(count))
    return lane(running, first);
  Parts flags = mask();
  if (count < partLanes)
    return builder.CreateIsNotNull(bits(flags, first, count));
  return any(Parts(ArrayRef(flags).slice(first / partLanes, count / partLanes)));
}

Parts WideValues::branch(Value *condition, function_ref<Parts()> then, function_ref<Parts()> otherwise) {
  if (auto *constant = dyn_cast<ConstantInt>(condition))
    return constant->isOne() ? then() : otherwise();
  Function *function = builder.GetInsertBlock()->getParent();
  auto newBlock = [&] { return BasicBlock::Create(builder.getContext(), "", function); };
  BasicBlock *yes = newBlock(), *no = newBlock(), *after = newBlock();
  builder.CreateCondBr(condition, yes, no);
  auto side = [&](BasicBlock *&block, function_ref<Parts()> body) {
    builder.SetInsertPoint(block);
    Parts results = body();
    block = builder.CreateBr(after)->getParent();
    return results;
  };
  Parts results = side(yes, then), others = side(no, otherwise);
  builder.SetInsertPoint(after);
  for (auto [result, other] : zip_equal(results, others)) {
    PHINode *phi = builder.CreatePHI(result->getType(), 2);
    phi->addIncoming(result, yes);
    phi->addIncoming(other, no);
    result = phi;
  }
  return results;
}

void WideValues::when(Value *condition, function_ref<void()> then) {
  branch(condition, [&] { return then(), Parts(); }, [] { return Parts(); });
}

} // namespace chip
