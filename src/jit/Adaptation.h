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
  /// `general` is `variant` as built.
  Adaptation(Builder &builder, std::shared_ptr<const Program> program, const std::string &kernel, Variant variant,
             const BuiltKernel &general);

  /// Never waits for a compilation.
  const BuiltKernel &choose(const LaunchFacts &launch);

private:
  /// What a variant can assume. The kernel's scalars follow.
  enum Fact : unsigned { Grid, Aligned, Distinct, FirstScalar, MostFacts = 64 };
  using FactSet = uint64_t;
  using Values = std::array<uint64_t, MostFacts>;
  static constexpr unsigned mostVariants = 16;

  struct Policy;
  static const Policy &policyFor(const Capabilities &capabilities);

  struct Assumptions {
    FactSet facts = 0;
    /// Zero for the other facts.
    Values values{};

    bool operator==(const Assumptions &) const = default;
  };

  struct Special {
    Assumptions assumed;
    std::atomic<bool> ready{false};
    BuiltKernel built;
  };

  uint64_t valueOf(unsigned fact, const LaunchFacts &launch) const;
  bool pointersAreDistinct(const LaunchFacts &launch) const;
  bool holds(const Assumptions &assumed, const LaunchFacts &launch) const;
  Assumptions assume(FactSet wanted, const LaunchFacts &launch) const;
  Variant variantOf(const Assumptions &assumed, const LaunchFacts &launch) const;
  std::shared_ptr<Special> add(const Assumptions &assumed, std::optional<BuiltKernel> built = {});
  /// Null unless the cache has an earlier run's variant that suits the launch.
  const BuiltKernel *resume(const LaunchFacts &launch);
  void noteChanges(const LaunchFacts &launch);
  void observe(const LaunchFacts &launch);
  void specialize(const LaunchFacts &launch);

  // The cache keeps assumptions as numbers, the newest first.
  static std::vector<Assumptions> decode(const std::vector<uint64_t> &numbers);
  static std::vector<uint64_t> encode(const std::vector<Assumptions> &all);

  Builder &builder;
  std::shared_ptr<const Program> program;
  const std::string &kernel;
  const Variant variant;
  const BuiltKernel &general;
  const Policy &policy;
  const unsigned factCount;

  /// Only ever added to. Those from `count` on are empty.
  std::array<std::shared_ptr<Special>, mostVariants> specials;
  std::atomic<unsigned> count{0};

  /// Guards the rest, which serves the launches that no variant suited.
  std::mutex observing;
  /// Those of earlier runs that this one has not needed yet. The first assume the most.
  std::vector<Assumptions> earlier;
  Values last{};
  std::array<uint8_t, MostFacts> changes{};
  /// Since the last decision.
  FactSet changed = 0;
  double launches = 0, threads = 0, neededWork;
};

} // namespace chip::jit
