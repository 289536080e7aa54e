#include "block/Shape.h"

#include <llvm/ADT/bit.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

using namespace llvm;

namespace chip {

unsigned runLength(unsigned width, unsigned limit, function_ref<uint64_t(unsigned)> value) {
  for (unsigned lane = 1; lane < width && limit > 1; lane++)
    if (lane % limit && value(lane) != value(lane - 1))
      limit = lane & -lane;
  return limit;
}

Shape::Shape(unsigned width, unsigned bits, unsigned group, unsigned knownBits, function_ref<uint64_t(unsigned)> at) {
  if (knownBits >= bits)
    group = width;
  if (group < smallestGroup)
    return;
  this->width = width, valueBits = bits, groupLanes = group, known = std::min(knownBits, bits);
  for (unsigned lane = 0; lane < width; lane++)
    pattern.push_back(SignExtend64(at(lane), bits));
  flatLanes = runLength(width, width, [&](unsigned lane) { return pattern[lane]; });
  if (flatLanes == width)
    pattern = SmallVector<int64_t, 1>{pattern.front()};
  flatLanes = std::min(flatLanes, group);
}

Shape Shape::flat(unsigned width, unsigned bits, unsigned group, unsigned knownBits, uint64_t low) {
  Shape shape;
  if (group < smallestGroup)
    return shape;
  shape.width = width, shape.valueBits = bits, shape.known = std::min(knownBits, bits);
  shape.groupLanes = shape.flatLanes = knownBits >= bits ? width : group;
  shape.pattern = {SignExtend64(low, bits)};
  return shape;
}

unsigned Shape::trailingZeros() const {
  unsigned zeros = known;
  for (int64_t entry : pattern)
    zeros = std::min<unsigned>(zeros, countr_zero<uint64_t>(entry));
  return zeros;
}

int64_t Shape::distance(unsigned from, unsigned lane) const {
  return SignExtend64(static_cast<uint64_t>(at(lane)) - at(from), valueBits);
}

Shape Shape::meet(const Shape &other) const {
  if (isVarying() || other.isVarying())
    return {};
  auto difference = [&](unsigned lane) {
    return (static_cast<uint64_t>(at(lane)) - other.at(lane)) & maskTrailingOnes<uint64_t>(valueBits);
  };
  unsigned knownBits = std::min(known, other.known);
  for (unsigned lane = 0; lane < width; lane++)
    knownBits = std::min<unsigned>(knownBits, countr_zero(difference(lane)));
  unsigned group = runLength(width, std::min(groupLanes, other.groupLanes), difference);
  Shape both(width, valueBits, group, knownBits, [&](unsigned lane) { return at(lane); });
  both.guessed = !both.isVarying() && (guessed || other.guessed);
  return both;
}

} // namespace chip
