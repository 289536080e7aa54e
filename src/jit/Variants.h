// The forms in which one kernel has been built for one device, and the choice among them.
#pragma once

#include "jit/Adaptation.h"
#include "support/Error.h"

#include <atomic>
#include <mutex>

namespace chip::jit {

class Variants {
public:
  /// `sharedRoom` is the most dynamic shared memory that a launch may ask for.
  Variants(Builder &builder, std::shared_ptr<const Program> program, const KernelInfo &kernel, uint32_t sharedRoom);
  ~Variants();

  /// Compiles if it must; otherwise takes no lock and allocates nothing. The result lives as long as this.
  const BuiltKernel &choose(const LaunchFacts &launch);

private:
  struct Entry {
    Variant variant;
    Entry *next = nullptr;
    std::atomic<bool> ready{false};
    std::mutex building;
    BuiltKernel built;
    std::unique_ptr<Adaptation> adaptation;
    std::optional<Error> failure;
  };

  Entry &entryFor(const LaunchFacts &launch);
  Entry *find(const std::optional<Dim3> &block, uint32_t sharedBytes, const LaunchFacts &launch) const;
  uint32_t roundedSharedBytes(uint32_t bytes, uint32_t stepsPerDoubling) const;
  void build(Entry &entry);

  Builder &builder;
  std::shared_ptr<const Program> program;
  const KernelInfo &kernel;
  uint32_t sharedRoom;
  std::mutex adding;
  std::atomic<Entry *> entries{nullptr};
  /// How many more variants may assume a block shape.
  unsigned shapesLeft;
};

} // namespace chip::jit
