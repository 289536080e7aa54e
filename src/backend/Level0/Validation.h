// What the loader's validation layer needs of a program, where ZE_ENABLE_VALIDATION_LAYER=1 turns it on.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>

namespace chip::backend::level0::validation {

extern bool enabled;

/// Called after zeInit, which loads the layer.
void start();

/// The layer's tables have no lock, so calls take turns.
class Turn {
public:
  Turn();
  /// It is destroyed early during exit, and a call would then crash in it.
  bool layerIsGone() const;

private:
  std::lock_guard<std::recursive_mutex> lock;
};

/// Calls `release` when destroyed. The runtime itself is never destroyed, so under the layer this also happens at
/// exit, newest first; what the layer then reports as leaked is what had no owner.
class Cleanup {
public:
  Cleanup() = default;
  explicit Cleanup(std::function<void()> release);
  Cleanup(Cleanup &&other) noexcept;
  ~Cleanup();

private:
  std::function<void()> release;
  uint64_t serial = 0;
};

} // namespace chip::backend::level0::validation
