#include "jit/Adaptation.h"

#include "jit/Background.h"
#include "support/Demangle.h"
#include "support/Log.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace chip::jit {
namespace {

/// A kernel is hot when its launches times their threads reach this: after 2 launches of four million threads, 64 of
/// four thousand, or 4096 of one.
constexpr double hotWork = 1 << 24;
/// A value that has changed this often is never assumed again.
constexpr uint8_t mostChanges = 3;
/// Each costs a launch one look-up.
constexpr size_t mostDistinctPointers = 24;
constexpr uint64_t pointerAlignment = 16;
constexpr size_t mostRememberedSets = 4;

uint64_t read(const LaunchFacts &launch, uint32_t offset, uint32_t size) {
  uint64_t bits = 0;
  if (size <= sizeof bits && uint64_t{offset} + size <= launch.parameters.size())
    std::memcpy(&bits, launch.parameters.data() + offset, size);
  return bits;
}

constexpr uint64_t only(unsigned fact) { return uint64_t{1} << fact; }

} // namespace

Adaptation::Adaptation(Builder &builder, std::shared_ptr<const Program> program, const std::string &kernel,
                       Variant variant, const BuiltKernel &general, const LaunchFacts &first)
    : builder(builder), program(std::move(program)), kernel(kernel), variant(std::move(variant)), general(general),
      factCount(std::min<size_t>(FirstScalar + general.opportunities.scalars.size(), MostFacts)) {
  for (FactSet earlier : builder.recall(*this->program, kernel, this->variant)) {
    std::shared_ptr<Special> special = assume(earlier, first);
    if (auto cached = builder.loadCached(*this->program, kernel, variantOf(*special, first))) {
      special->built = std::move(*cached);
      special->ready = true;
      add(std::move(special));
      break;
    }
  }
}

uint64_t Adaptation::valueOf(unsigned fact, const LaunchFacts &launch) const {
  switch (fact) {
  case Grid: return launch.grid.x | uint64_t{launch.grid.y} << 32 | uint64_t{launch.grid.z} << 48;
  case Aligned:
    return std::ranges::all_of(general.opportunities.pointers, [&](const PointerSlot &slot) {
      return read(launch, slot.offset, sizeof(void *)) % pointerAlignment == 0;
    });
  case Distinct: return pointersAreDistinct(launch);
  default: {
    const ScalarSlot &slot = general.opportunities.scalars[fact - FirstScalar];
    return read(launch, slot.offset, slot.size);
  }
  }
}

bool Adaptation::pointersAreDistinct(const LaunchFacts &launch) const {
  const std::vector<PointerSlot> &slots = general.opportunities.pointers;
  if (slots.size() < 2 || std::ranges::none_of(slots, &PointerSlot::written))
    return true;
  if (slots.size() > mostDistinctPointers)
    return false;
  std::array<uint64_t, mostDistinctPointers> allocations{};
  for (size_t index = 0; index < slots.size(); index++) {
    uint64_t address = read(launch, slots[index].offset, sizeof(void *));
    if (!address)
      continue;
    allocations[index] = launch.allocationAt(address);
    if (!allocations[index])
      return false;
    for (size_t other = 0; other < index; other++)
      if (allocations[other] == allocations[index] && (slots[other].written || slots[index].written))
        return false;
  }
  return true;
}

bool Adaptation::holds(const Special &special, const LaunchFacts &launch) const {
  // Downwards, because the scalars are the cheapest to check.
  for (unsigned fact = factCount; fact-- > 0;)
    if (special.assumed & only(fact) && valueOf(fact, launch) != special.values[fact])
      return false;
  return true;
}

std::shared_ptr<Adaptation::Special> Adaptation::assume(FactSet wanted, const LaunchFacts &launch) const {
  auto special = std::make_shared<Special>();
  for (unsigned fact = 0; fact < factCount; fact++) {
    special->values[fact] = valueOf(fact, launch);
    if (special->values[fact] || (fact != Aligned && fact != Distinct))
      special->assumed |= wanted & only(fact);
  }
  return special;
}

Variant Adaptation::variantOf(const Special &special, const LaunchFacts &launch) const {
  Variant result = variant;
  if (special.assumed & only(Grid))
    result.grid = launch.grid;
  result.alignedPointers = special.assumed & only(Aligned);
  result.distinctPointers = special.assumed & only(Distinct);
  for (unsigned fact = FirstScalar; fact < factCount; fact++)
    if (const ScalarSlot &slot = general.opportunities.scalars[fact - FirstScalar]; special.assumed & only(fact))
      result.values.push_back({slot.offset, slot.size, special.values[fact]});
  return result;
}

void Adaptation::add(std::shared_ptr<Special> special) {
  specials[count] = std::move(special);
  count++;
}

const BuiltKernel &Adaptation::choose(const LaunchFacts &launch) {
  unsigned known = count.load(std::memory_order_acquire);
  // An older variant assumes no less than a newer one. One that is not ready is being built, or could not be.
  for (unsigned index = 0; index < known; index++)
    if (const Special &special = *specials[index]; holds(special, launch))
      return special.ready.load(std::memory_order_acquire) ? special.built : general;
  if (std::unique_lock lock(observing, std::try_to_lock); lock && count == known && known < mostVariants)
    observe(launch);
  return general;
}

void Adaptation::observe(const LaunchFacts &launch) {
  for (unsigned fact = 0; fact < factCount; fact++) {
    if (fact == Aligned || fact == Distinct)
      continue;
    uint64_t value = valueOf(fact, launch);
    if (std::exchange(last[fact], value) == value || (launches == 0 && count == 0))
      continue;
    changes[fact] += changes[fact] < mostChanges;
    // The first launch after a decision may begin a phase with other values.
    if (launches > 0 || changes[fact] == mostChanges)
      changed |= only(fact);
  }
  threads += static_cast<double>(launch.grid.count()) * static_cast<double>(launch.block.count());
  launches++;
  // Each further variant has to wait longer.
  if (launches >= 2 + count && launches * threads >= hotWork * (1 << 2 * count))
    specialize(launch);
}

void Adaptation::specialize(const LaunchFacts &launch) {
  FactSet stable = ~changed;
  for (unsigned fact = 0; fact < factCount; fact++)
    if (changes[fact] == mostChanges)
      stable &= ~only(fact);
  changed = launches = threads = 0;
  std::shared_ptr<Special> special = assume(stable, launch);
  add(special);
  if (!special->assumed)
    return;
  log::debug("specialising ", demangle(kernel), " on ", std::popcount(special->assumed), " facts of its launches");
  runInBackground([&builder = builder, program = program, kernel = kernel, plain = variant, special,
                   wanted = variantOf(*special, launch)] {
    special->built = builder.build(*program, kernel, wanted);
    special->ready.store(true, std::memory_order_release);

    std::vector<FactSet> sets = builder.recall(*program, kernel, plain);
    if (std::ranges::count(sets, special->assumed))
      return;
    sets.resize(std::min(sets.size(), mostRememberedSets - 1));
    sets.push_back(special->assumed);
    std::ranges::sort(sets, std::greater(), std::popcount<FactSet>);
    builder.remember(*program, kernel, plain, sets);
  });
}

} // namespace chip::jit
