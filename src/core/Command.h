// The work that a stream takes, as values that graphs can keep.
#pragma once

#include "backend/Backend.h"
#include "core/Module.h"

#include <functional>
#include <variant>

namespace chip {

using backend::Pitch;

struct Extent {
  size_t rowBytes = 0, rows = 1, slices = 1;

  bool empty() const { return !rowBytes || !rows || !slices; }
};

struct LaunchCommand {
  std::shared_ptr<Function> function;
  LaunchConfig config;
  /// As Function::pack lays them out.
  Bytes parameters;
};

/// Between any two kinds of memory. A pitch matters only where there are several rows or slices.
struct CopyCommand {
  void *to = nullptr;
  const void *from = nullptr;
  Extent extent;
  Pitch toPitch{}, fromPitch{};
};

struct FillCommand {
  void *to = nullptr;
  /// Its low `valueBytes` (1, 2, 4 or 8) are repeated.
  uint64_t value = 0;
  uint32_t valueBytes = 1;
  Extent extent;
  Pitch pitch{};
};

/// Runs on a thread of the runtime, while the stream waits.
struct HostCommand {
  std::function<void()> call;
};

/// Holds the stream until the masked value at `address` compares with `value`.
struct WaitValueCommand {
  /// In the order of the API's flags.
  enum Comparison { AtLeast, Equal, And, Nor };
  const void *address = nullptr;
  uint64_t value = 0, mask = ~uint64_t{0};
  uint32_t valueBytes = 4;
  Comparison comparison = AtLeast;
};

using Command = std::variant<LaunchCommand, CopyCommand, FillCommand, HostCommand, WaitValueCommand>;

/// Throws what submitting `command` to a stream of `device` would.
void validate(const Device &device, const Command &command);

} // namespace chip
