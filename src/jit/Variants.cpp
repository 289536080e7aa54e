#include "jit/Variants.h"

#include "support/Options.h"

#include <bit>
#include <utility>

namespace chip::jit {

constexpr unsigned maxShapes = 12;

Variants::Variants(Builder &builder, std::shared_ptr<const Program> program, const KernelInfo &kernel,
                   uint32_t sharedRoom)
    : builder(builder), program(std::move(program)), kernel(kernel), sharedRoom(sharedRoom),
      shapesLeft(options().disabled(Feature::Specialization) ? 0 : maxShapes) {}

Variants::~Variants() {
  for (Entry *entry = entries; entry;)
    delete std::exchange(entry, entry->next);
}

const BuiltKernel &Variants::choose(const LaunchFacts &launch) {
  Entry &entry = entryFor(launch);
  if (!entry.ready.load(std::memory_order_acquire)) [[unlikely]]
    build(entry);
  return entry.adaptation ? entry.adaptation->choose(launch) : entry.built;
}

/// Spare room costs a GPU occupancy, and a CPU nothing.
uint32_t Variants::roundedSharedBytes(uint32_t bytes, uint32_t stepsPerDoubling) const {
  if (bytes == 0)
    return 0;
  if (builder.capabilities().mode == ExecutionMode::Block)
    return std::min(std::max(std::bit_ceil(bytes), 32u << 10), sharedRoom);
  uint32_t step = std::max(std::bit_floor(bytes) / stepsPerDoubling, 1u << 10);
  return std::min((bytes + step - 1) & -step, sharedRoom);
}

Variants::Entry *Variants::find(const std::optional<Dim3> &block, uint32_t sharedBytes,
                                const LaunchFacts &launch) const {
  for (Entry *entry = entries.load(std::memory_order_acquire); entry; entry = entry->next)
    if (entry->variant.block == block && entry->variant.dynamicSharedBytes == sharedBytes &&
        entry->variant.cooperative == launch.cooperative && entry->variant.stackBytes == launch.stackBytes &&
        (launch.smallAllocations || !entry->variant.smallAllocations))
      return entry;
  return nullptr;
}

Variants::Entry &Variants::entryFor(const LaunchFacts &launch) {
  uint32_t tight = roundedSharedBytes(launch.dynamicSharedBytes, 4);
  if (Entry *entry = find(launch.block, tight, launch)) [[likely]]
    return *entry;
  uint32_t loose = roundedSharedBytes(launch.dynamicSharedBytes, 1);
  if (Entry *entry = find({}, loose, launch))
    return *entry;

  std::lock_guard lock(adding);
  if (Entry *entry = find(launch.block, tight, launch))
    return *entry;
  if (Entry *entry = find({}, loose, launch))
    return *entry;
  Variant variant{.dynamicSharedBytes = loose,
                  .cooperative = launch.cooperative,
                  .stackBytes = launch.stackBytes,
                  .checkMemory = options().sanitizeMemory};
  if (shapesLeft) {
    shapesLeft--;
    variant.block = launch.block;
    variant.smallAllocations = launch.smallAllocations && builder.capabilities().vectorizer && !variant.checkMemory;
    variant.dynamicSharedBytes = tight;
  }
  entries = new Entry{std::move(variant), entries};
  return *entries;
}

void Variants::build(Entry &entry) {
  std::lock_guard lock(entry.building);
  if (entry.failure)
    throw Error(*entry.failure);
  if (entry.ready)
    return;
  try {
    entry.built = builder.build(*program, kernel.name, entry.variant);
    if (entry.variant.block && !entry.variant.checkMemory)
      entry.adaptation = std::make_unique<Adaptation>(builder, program, kernel.name, entry.variant, entry.built);
    entry.ready = true;
  } catch (const Error &error) {
    // Programs often leave a launch's code unread. A lack of resources may pass, and a compiler's refusal does not.
    log::error(error.what());
    if (error.status == Status::NotSupported || error.status == Status::NoBinaryForGpu)
      entry.failure = error;
    throw;
  }
}

} // namespace chip::jit
