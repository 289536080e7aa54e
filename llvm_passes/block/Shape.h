// How a value differs between the lanes of a gang.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <cstdlib>

namespace chip {

/// Lanes fall into aligned groups. In lane `l` the value is `unknown + at(l)` modulo 2^bits, where `unknown` is the
/// same throughout a group and is a multiple of 2^knownBits. So one scalar for each group stands for the whole value.
/// Groups too small for that to pay make the shape varying.
class Shape {
public:
  static constexpr unsigned smallestGroup = 4;

  /// Varying.
  Shape() = default;
  Shape(unsigned width, unsigned bits, unsigned group, unsigned knownBits, llvm::function_ref<uint64_t(unsigned)> at);
  /// The same value in all lanes of each group.
  static Shape flat(unsigned width, unsigned bits, unsigned group, unsigned knownBits = 0, uint64_t low = 0);

  bool isVarying() const { return groupLanes == 0; }
  bool isUniform() const { return isFlatOver(width); }
  /// Certainly the same in each aligned run of `lanes` lanes.
  bool isFlatOver(unsigned lanes) const { return !isVarying() && !guessed && flatLanes >= lanes; }
  /// Differs within its groups, by constants.
  bool isSloped() const { return flatLanes < groupLanes; }
  /// For an address of `bytes` bytes: neighbouring lanes are too far apart to share vector accesses.
  bool isFarApart(int64_t bytes) const { return isVarying() || (isSloped() && std::abs(distance(0, 1)) > 16 * bytes); }
  bool isConstant() const { return !isVarying() && !guessed && known == valueBits; }

  unsigned bits() const { return valueBits; }
  unsigned group() const { return groupLanes; }
  /// The length of the aligned runs of lanes that have one value.
  unsigned flatGroup() const { return flatLanes; }
  unsigned knownBits() const { return known; }
  unsigned trailingZeros() const;
  int64_t at(unsigned lane) const { return pattern[pattern.size() == 1 ? 0 : lane]; }
  /// The value in `lane` less the value in `from`, which is in the same group.
  int64_t distance(unsigned from, unsigned lane) const;

  /// The most that holds for both.
  Shape meet(const Shape &other) const;
  bool operator==(const Shape &) const = default;

  /// The shape is likely, and is checked at run time where a memory access depends on it.
  bool guessed = false;

private:
  unsigned width = 1, valueBits = 0, groupLanes = 0, flatLanes = 0, known = 0;
  /// One entry for each lane, or one for all.
  llvm::SmallVector<int64_t, 1> pattern;
};

/// The length, up to `limit`, of the aligned runs of lanes in which `value` does not change.
unsigned runLength(unsigned width, unsigned limit, llvm::function_ref<uint64_t(unsigned)> value);

} // namespace chip
