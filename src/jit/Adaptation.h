// The policy of adaptive specialisation: when a kernel deserves another variant, what that assumes, and which variant
// a launch gets.
#pragma once

#include "jit/Builder.h"

#include <array>
#include <atomic>
#include <mutex>

namespace chip::jit {

struct LaunchFacts {
  Dim3 grid, block;
  uint32_t dynamicSharedBytes;
  bool cooperative;
  uint32_t stackBytes;
  bool smallAllocations;
  /// The whole parameter block.
  ByteView parameters;
  /// Identifies the one allocation that an address is in or at the end of; 0 if there is no such one.
  uint64_t (*allocationAt)(uint64_t address);
};

/// For one kernel with one block shape. Thread-safe.
class Adaptation {
public:
  /// `general` is `variant` as built. What earlier runs found for launches like `first` is loaded at once.
  Adaptation(Builder &builder, std::shared_ptr<const Program> program, const std::string &kernel, Variant variant,
             const BuiltKernel &general, const LaunchFacts &first);

  /// Never waits for a compilation.
  const BuiltKernel &choose(const LaunchFacts &launch);

  static constexpr unsigned mostVariants = 6;

private:
  /// What a variant can assume. The kernel's scalars follow.
  enum Fact : unsigned { Grid, Aligned, Distinct, FirstScalar, MostFacts = 64 };
  using FactSet = uint64_t;
  using Values = std::array<uint64_t, MostFacts>;

  struct Special {
    FactSet assumed;
    Values values;
    std::atomic<bool> ready{false};
    BuiltKernel built;
  };

  uint64_t valueOf(unsigned fact, const LaunchFacts &launch) const;
  bool pointersAreDistinct(const LaunchFacts &launch) const;
  bool holds(const Special &special, const LaunchFacts &launch) const;
  std::shared_ptr<Special> assume(FactSet wanted, const LaunchFacts &launch) const;
  Variant variantOf(const Special &special, const LaunchFacts &launch) const;
  void add(std::shared_ptr<Special> special);
  void observe(const LaunchFacts &launch);
  void specialize(const LaunchFacts &launch);

  Builder &builder;
  std::shared_ptr<const Program> program;
  const std::string &kernel;
  const Variant variant;
  const BuiltKernel &general;
  const unsigned factCount;

  /// Only ever added to. Those from `count` on are empty.
  std::array<std::shared_ptr<Special>, mostVariants> specials;
  std::atomic<unsigned> count{0};

  /// Guards what has been seen of the launches that no variant suited.
  std::mutex observing;
  Values last{};
  std::array<uint8_t, MostFacts> changes{};
  /// Since the last decision.
  FactSet changed = 0;
  double launches = 0, threads = 0;
};

} // namespace chip::jit
