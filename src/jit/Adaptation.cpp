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

/// Each costs a launch one look-up.
constexpr size_t mostDistinctPointers = 24;
constexpr uint64_t pointerAlignment = 16;
constexpr size_t mostRemembered = 32;

uint64_t read(const LaunchFacts &launch, uint32_t offset, uint32_t size) {
  uint64_t bits = 0;
  if (size <= sizeof bits && uint64_t{offset} + size <= launch.parameters.size())
    std::memcpy(&bits, launch.parameters.data() + offset, size);
  return bits;
}

constexpr uint64_t only(unsigned fact) { return uint64_t{1} << fact; }

} // namespace

struct Adaptation::Policy {
  /// A kernel is hot after this many launches, once their number times their threads reaches `hotWork`.
  double leastLaunches, hotWork;
  /// Each further variant needs one more launch, and this many times the work.
  double growth;
  /// A value that has changed this often is never assumed again.
  uint8_t mostChanges;
  unsigned mostVariants;
};

const Adaptation::Policy &Adaptation::policyFor(const Capabilities &capabilities) {
  // In block mode, a compilation takes a processor from the kernels.
  static constexpr Policy thrifty{2, 1 << 24, 4, 3, 6}, eager{1, 1 << 20, 2, 12, mostVariants};
  return capabilities.mode == ExecutionMode::Block ? thrifty : eager;
}

Adaptation::Adaptation(Builder &builder, std::shared_ptr<const Program> program, const std::string &kernel,
                       Variant variant, const BuiltKernel &general)
    : builder(builder), program(std::move(program)), kernel(kernel), variant(std::move(variant)), general(general),
      policy(policyFor(builder.capabilities())),
      factCount(std::min<size_t>(FirstScalar + general.opportunities.scalars.size(), MostFacts)),
      earlier(decode(builder.recall(*this->program, kernel, this->variant))), neededWork(policy.hotWork) {
  std::ranges::stable_sort(earlier, std::greater(), [](const Assumptions &each) { return std::popcount(each.facts); });
}

std::vector<Adaptation::Assumptions> Adaptation::decode(const std::vector<uint64_t> &numbers) {
  std::vector<Assumptions> all;
  for (size_t next = 0; next < numbers.size() && next + std::popcount(numbers[next]) < numbers.size();) {
    Assumptions &assumed = all.emplace_back(numbers[next++]);
    for (unsigned fact = 0; fact < MostFacts; fact++)
      if (assumed.facts & only(fact))
        assumed.values[fact] = numbers[next++];
  }
  return all;
}

std::vector<uint64_t> Adaptation::encode(const std::vector<Assumptions> &all) {
  std::vector<uint64_t> numbers;
  for (const Assumptions &assumed : all) {
    numbers.push_back(assumed.facts);
    for (unsigned fact = 0; fact < MostFacts; fact++)
      if (assumed.facts & only(fact))
        numbers.push_back(assumed.values[fact]);
  }
  return numbers;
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

bool Adaptation::holds(const Assumptions &assumed, const LaunchFacts &launch) const {
  auto fails = [&](unsigned fact) {
    return assumed.facts & only(fact) && valueOf(fact, launch) != assumed.values[fact];
  };
  // The look-ups for distinct pointers cost the most.
  for (unsigned fact = 0; fact < factCount; fact++)
    if (fact != Distinct && fails(fact))
      return false;
  return !fails(Distinct);
}

Adaptation::Assumptions Adaptation::assume(FactSet wanted, const LaunchFacts &launch) const {
  Assumptions assumed;
  for (unsigned fact = 0; fact < factCount; fact++)
    if (uint64_t value = valueOf(fact, launch);
        wanted & only(fact) && (value || (fact != Aligned && fact != Distinct))) {
      assumed.facts |= only(fact);
      assumed.values[fact] = value;
    }
  return assumed;
}

Variant Adaptation::variantOf(const Assumptions &assumed, const LaunchFacts &launch) const {
  Variant result = variant;
  if (assumed.facts & only(Grid))
    result.grid = launch.grid;
  result.alignedPointers = assumed.facts & only(Aligned);
  result.distinctPointers = assumed.facts & only(Distinct);
  for (unsigned fact = FirstScalar; fact < factCount; fact++)
    if (const ScalarSlot &slot = general.opportunities.scalars[fact - FirstScalar]; assumed.facts & only(fact))
      result.values.push_back({slot.offset, slot.size, assumed.values[fact]});
  return result;
}

std::shared_ptr<Adaptation::Special> Adaptation::add(const Assumptions &assumed, std::optional<BuiltKernel> built) {
  auto special = std::make_shared<Special>(assumed, built.has_value(), built ? std::move(*built) : BuiltKernel());
  specials[count] = special;
  count++;
  changed = launches = threads = 0;
  neededWork *= policy.growth;
  return special;
}

const BuiltKernel &Adaptation::choose(const LaunchFacts &launch) {
  unsigned known = count.load(std::memory_order_acquire);
  // An older variant assumes no less than a newer one. One that is not ready is being built, or could not be.
  for (unsigned index = 0; index < known; index++)
    if (const Special &special = *specials[index]; holds(special.assumed, launch))
      return special.ready.load(std::memory_order_acquire) ? special.built : general;
  if (std::unique_lock lock(observing, std::try_to_lock); lock && count == known && known < policy.mostVariants) {
    if (const BuiltKernel *resumed = resume(launch))
      return *resumed;
    observe(launch);
  }
  return general;
}

const BuiltKernel *Adaptation::resume(const LaunchFacts &launch) {
  auto found = std::ranges::find_if(earlier, [&](const Assumptions &each) { return holds(each, launch); });
  if (found == earlier.end())
    return nullptr;
  Assumptions assumed = *found;
  earlier.erase(found);
  std::optional<BuiltKernel> cached = builder.loadCached(*program, kernel, variantOf(assumed, launch));
  if (!cached)
    return nullptr;
  noteChanges(launch);
  return &add(assumed, std::move(cached))->built;
}

void Adaptation::noteChanges(const LaunchFacts &launch) {
  for (unsigned fact = 0; fact < factCount; fact++) {
    if (fact == Aligned || fact == Distinct)
      continue;
    uint64_t value = valueOf(fact, launch);
    if (std::exchange(last[fact], value) == value || (launches == 0 && count == 0))
      continue;
    changes[fact] += changes[fact] < policy.mostChanges;
    // The first launch after a decision may begin a phase with other values.
    if (launches > 0)
      changed |= only(fact);
  }
}

void Adaptation::observe(const LaunchFacts &launch) {
  noteChanges(launch);
  threads += static_cast<double>(launch.grid.count()) * static_cast<double>(launch.block.count());
  launches++;
  if (launches >= policy.leastLaunches + count && launches * threads >= neededWork)
    specialize(launch);
}

void Adaptation::specialize(const LaunchFacts &launch) {
  FactSet stable = ~changed;
  for (unsigned fact = 0; fact < factCount; fact++)
    if (changes[fact] == policy.mostChanges)
      stable &= ~only(fact);
  std::shared_ptr<Special> special = add(assume(stable, launch));
  if (!special->assumed.facts)
    return;
  log::debug("specialising ", demangle(kernel), " on ", std::popcount(special->assumed.facts),
             " facts of its launches");
  runInBackground([&builder = builder, program = program, kernel = kernel, plain = variant, special,
                   wanted = variantOf(special->assumed, launch)] {
    special->built = builder.build(*program, kernel, wanted);
    special->ready.store(true, std::memory_order_release);

    std::vector<Assumptions> all = decode(builder.recall(*program, kernel, plain));
    std::erase(all, special->assumed);
    all.insert(all.begin(), special->assumed);
    all.resize(std::min(all.size(), mostRemembered));
    builder.remember(*program, kernel, plain, encode(all));
  });
}

} // namespace chip::jit
