#include "block/ShapeRules.h"

#include "block/Gang.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace chip {
namespace {

uint64_t lowBits(unsigned count) { return maskTrailingOnes<uint64_t>(count); }

class Rules {
public:
  Rules(Instruction &instruction, ArrayRef<const Shape *> operands, unsigned width)
      : instruction(instruction), operands(operands), width(width), bits(shapeBits(instruction.getType())) {}

  Inference infer() const {
    Shape shape;
    if (none_of(operands, [](const Shape *operand) { return operand->isVarying(); })) {
      shape = folded();
      if (shape.isVarying())
        shape = derived();
      if (shape.isVarying())
        shape = flat();
    }
    // A proof that splits groups finely costs more scalar code than checking a guess does.
    if (shape.group() < 8 && isIndex())
      if (Inference likely = guess(); likely.shape.group() > shape.group()) {
        likely.shape.guessed = true;
        return likely;
      }
    if (any_of(operands, [](const Shape *operand) { return operand->guessed; })) {
      if (!isIndex() || shape.isVarying())
        return {};
      shape.guessed = true;
    }
    return {shape};
  }

private:
  const Shape &x() const { return *operands[0]; }
  const Shape &y() const { return *operands[1]; }
  bool isIndex() const { return instruction.getType()->isIntOrPtrTy() && bits > 1; }

  Shape make(unsigned group, unsigned knownBits, function_ref<uint64_t(unsigned)> at) const {
    return {width, bits, group, knownBits, at};
  }

  static std::optional<uint64_t> scalarConstant(const Shape &shape) {
    return shape.isConstant() && shape.isUniform() ? std::optional<uint64_t>(shape.at(0)) : std::nullopt;
  }

  /// The runs of lanes in which `shape` agrees in all but its lowest `low` bits, which are known.
  unsigned highGroup(const Shape &shape, unsigned low) const {
    if (low >= shape.bits())
      return width;
    return runLength(width, shape.group(), [&](unsigned lane) { return shape.at(lane) >> low; });
  }

  Shape folded() const {
    if (!instruction.getType()->isIntegerTy() || operands.empty() ||
        !all_of(operands, [](const Shape *operand) { return operand->isConstant(); }))
      return {};
    bool uniform = all_of(operands, [](const Shape *operand) { return operand->isUniform(); });
    SmallVector<uint64_t> results;
    for (unsigned lane = 0; lane < (uniform ? 1 : width); lane++) {
      SmallVector<Constant *> constants;
      for (auto [operand, shape] : zip(instruction.operands(), operands)) {
        if (!operand->getType()->isIntegerTy())
          return {};
        constants.push_back(ConstantInt::get(operand->getType(), shape->at(lane) & lowBits(shape->bits())));
      }
      if (auto *call = dyn_cast<CallInst>(&instruction))
        constants.push_back(call->getCalledFunction());
      auto *result =
          dyn_cast_or_null<ConstantInt>(ConstantFoldInstOperands(&instruction, constants, instruction.getDataLayout()));
      if (!result)
        return {};
      results.push_back(result->getZExtValue());
    }
    return make(width, bits, [&](unsigned lane) { return results[uniform ? 0 : lane]; });
  }

  /// Any operation gives one result where its operands have one value.
  Shape flat() const {
    unsigned group = width;
    for (const Shape *operand : operands)
      group = std::min(group, operand->flatGroup());
    unsigned zeros = 0;
    if (instruction.getOpcode() == Instruction::Mul)
      zeros = x().trailingZeros() + y().trailingZeros();
    else if (instruction.getOpcode() == Instruction::Shl)
      zeros = x().trailingZeros();
    else if (instruction.getOpcode() == Instruction::And)
      zeros = std::max(x().trailingZeros(), y().trailingZeros());
    return Shape::flat(width, bits, group, zeros);
  }

  Shape sum(const Shape &left, const Shape &right, uint64_t scale) const {
    return make(std::min(left.group(), right.group()),
                std::min<unsigned>(left.knownBits(), right.knownBits() + countr_zero(scale)),
                [&](unsigned lane) { return left.at(lane) + right.at(lane) * scale; });
  }

  Shape scaled(uint64_t scale) const { return sum(Shape::flat(width, bits, width, bits), x(), scale); }
  Shape unchanged() const { return scaled(1); }

  Shape address() const {
    Shape shape = x();
    const DataLayout &layout = instruction.getDataLayout();
    unsigned operand = 1;
    for (auto step = gep_type_begin(instruction); step != gep_type_end(instruction); ++step, ++operand) {
      const Shape &index = *operands[operand];
      if (StructType *type = step.getStructTypeOrNull()) {
        uint64_t offset = layout.getStructLayout(type)->getElementOffset(index.at(0));
        shape = sum(shape, Shape::flat(width, bits, width, bits, offset), 1);
      } else {
        shape = sum(shape, index, step.getSequentialElementStride(layout));
      }
    }
    return shape;
  }

  Shape bitwise() const {
    unsigned opcode = instruction.getOpcode(), low = std::min(x().knownBits(), y().knownBits());
    auto lowPart = [&](unsigned lane) {
      uint64_t a = x().at(lane), b = y().at(lane);
      return (opcode == Instruction::And ? a & b : opcode == Instruction::Or ? a | b : a ^ b) & lowBits(low);
    };
    if (low >= bits)
      return {};
    for (auto [constant, other] : {std::pair(&x(), &y()), std::pair(&y(), &x())}) {
      if (!constant->isConstant() || highGroup(*constant, low) < width)
        continue;
      int64_t high = constant->at(0) >> low;
      if (high == 0 && opcode == Instruction::And)
        return make(width, bits, lowPart);
      if (high == (opcode == Instruction::And ? -1 : 0))
        return make(other->group(), low,
                    [&, other = other](unsigned lane) { return (other->at(lane) & ~lowBits(low)) | lowPart(lane); });
    }
    Shape split = make(std::min(highGroup(x(), low), highGroup(y(), low)), low, lowPart);
    return x().isSloped() || y().isSloped() ? split : Shape();
  }

  Shape shiftedRight(uint64_t count) const {
    unsigned low = std::min(x().knownBits(), bits - 1), group = highGroup(x(), low);
    if (count >= low)
      return Shape::flat(width, bits, group);
    return make(group, low - count, [&](unsigned lane) { return (x().at(lane) & lowBits(low)) >> count; });
  }

  Shape divided(uint64_t divisor, bool remainder) const {
    unsigned low = std::min<unsigned>(x().knownBits(), countr_zero(divisor)), group = highGroup(x(), low);
    if (!remainder)
      return Shape::flat(width, bits, group);
    return make(group, low, [&](unsigned lane) { return x().at(lane) & lowBits(low); });
  }

  Shape extended() const {
    if (instruction.hasMetadata(gang::small))
      return unwrapped();
    unsigned low = std::min(x().knownBits(), x().bits() - 1);
    return make(highGroup(x(), low), low, [&](unsigned lane) { return x().at(lane) & lowBits(low); });
  }

  /// The first operand's slope, provided that it does not wrap.
  Shape unwrapped() const {
    return make(x().group(), std::min(x().knownBits(), x().bits() - 1), [&](unsigned lane) {
      unsigned first = lane & -x().group();
      return x().at(first) + x().distance(first, lane);
    });
  }

  /// `x < y` ignores the low bits of x in which y is zero, and `x > y` those in which it is one.
  Shape compared() const {
    auto predicate = cast<ICmpInst>(instruction).getPredicate();
    if (ICmpInst::isEquality(predicate) || y().flatGroup() < width)
      return {};
    uint64_t bound = y().at(0);
    unsigned ignored = ICmpInst::isLT(predicate) || ICmpInst::isGE(predicate) ? countr_zero(bound) : countr_one(bound);
    unsigned low = std::min({ignored, x().knownBits(), y().knownBits(), x().bits() - 1});
    return Shape::flat(width, bits, highGroup(x(), low));
  }

  Shape selected() const {
    Shape arms = y().meet(*operands[2]);
    if (arms.isVarying())
      return {};
    return make(std::min(arms.group(), x().flatGroup()), arms.knownBits(),
                [&](unsigned lane) { return arms.at(lane); });
  }

  Shape derived() const {
    if (!instruction.getType()->isIntOrPtrTy())
      return {};
    std::optional<uint64_t> constant = operands.size() == 2 ? scalarConstant(y()) : std::nullopt;
    switch (instruction.getOpcode()) {
    case Instruction::Add: return sum(x(), y(), 1);
    case Instruction::Sub: return sum(x(), y(), -1);
    case Instruction::Mul: return constant ? scaled(*constant) : Shape();
    case Instruction::Shl: return constant && *constant < bits ? scaled(uint64_t{1} << *constant) : Shape();
    case Instruction::Xor: return constant == ~uint64_t{0} ? sum(y(), x(), -1) : bitwise();
    case Instruction::And:
    case Instruction::Or: return bitwise();
    case Instruction::LShr:
    case Instruction::AShr: return constant ? shiftedRight(*constant) : Shape();
    case Instruction::UDiv: return constant && *constant ? divided(*constant, false) : Shape();
    case Instruction::URem: return constant && *constant ? divided(*constant, true) : Shape();
    case Instruction::ZExt:
    case Instruction::SExt: return extended();
    case Instruction::Trunc:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
    case Instruction::AddrSpaceCast:
    case Instruction::Freeze: return bits <= x().bits() ? unchanged() : Shape();
    case Instruction::GetElementPtr: return address();
    case Instruction::ICmp: return compared();
    case Instruction::Select: return selected();
    default: return {};
    }
  }

  /// Indices are seldom negative, and then their signs make no difference.
  Inference guessSignedDivision(uint64_t divisor, bool remainder) const {
    Inference large = guessDivision(divisor, remainder);
    if (!scalarConstant(y()) || y().at(0) <= 0)
      return large;
    Shape natural = divided(divisor, remainder);
    return natural.group() > large.shape.group() ? Inference{natural, Check::Ends} : large;
  }

  /// In most gangs, each group lies between two multiples of a large divisor.
  Inference guessDivision(uint64_t divisor, bool remainder) const {
    unsigned group = std::min(x().group(), partLanes);
    if (y().flatGroup() < group ||
        divisor < static_cast<uint64_t>(std::abs(x().distance(0, group - 1))) * (width / group + 1))
      return {};
    return {make(group, 0, [&](unsigned lane) { return remainder ? x().at(lane) : 0; }), Check::Ends};
  }

  /// Clamps and border cases leave most groups as they are.
  Inference guessUnchanged(ArrayRef<const Shape *> choices) const {
    for (const Shape *choice : choices)
      if (choice->isSloped() && bits >= 32)
        return {make(choice->group(), 0, [&](unsigned lane) { return choice->at(lane); }), Check::EveryLane};
    return {};
  }

  /// As in a butterfly, most steps of which leave an index's low bits alone.
  Inference guessBitwise(const Shape &index, const Shape &other) const {
    constexpr int fewestKeptBits = 6;
    bool cutsShort = instruction.getOpcode() == Instruction::And &&
                     countr_one(scalarConstant(other).value_or(~uint64_t{0})) < fewestKeptBits;
    return other.isSloped() || cutsShort ? Inference() : guessUnchanged({&index});
  }

  Inference guessChoice() const {
    if (y().isVarying() || operands[2]->isVarying())
      return {};
    Inference likely = guessUnchanged({operands[2]});
    if (likely.shape.isVarying())
      return guessUnchanged({&y()});
    return {likely.shape, x().isUniform() ? Check::NotChosen : Check::EveryLane};
  }

  Inference guess() const {
    if (isa<SelectInst>(instruction))
      return guessChoice();
    if (operands.empty() || any_of(operands, [](const Shape *operand) { return operand->isVarying(); }))
      return {};
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
        isa<MinMaxIntrinsic>(instruction) || (call && call->getIntrinsicID() == Intrinsic::abs))
      return guessUnchanged(operands);
    if (instruction.isBitwiseLogicOp())
      return x().isSloped() ? guessBitwise(x(), y()) : guessBitwise(y(), x());
    if (!x().isSloped() || x().bits() < 16)
      return {};
    uint64_t constant = (operands.size() == 2 ? scalarConstant(y()) : std::nullopt).value_or(~uint64_t{0});
    switch (instruction.getOpcode()) {
    case Instruction::ZExt:
    case Instruction::SExt: return {unwrapped(), Check::Ends};
    case Instruction::UDiv: return guessDivision(constant, false);
    case Instruction::SDiv: return guessSignedDivision(constant, false);
    case Instruction::URem: return guessDivision(constant, true);
    case Instruction::SRem: return guessSignedDivision(constant, true);
    case Instruction::LShr:
    case Instruction::AShr: return guessDivision(constant < bits ? uint64_t{1} << constant : constant, false);
    default: return {};
    }
  }

  Instruction &instruction;
  ArrayRef<const Shape *> operands;
  unsigned width, bits;
};

} // namespace

unsigned shapeBits(const Type *type) { return type->isIntegerTy() ? type->getIntegerBitWidth() : 64; }

Inference inferShape(Instruction &instruction, ArrayRef<const Shape *> operands, unsigned width) {
  return Rules(instruction, operands, width).infer();
}

} // namespace chip
