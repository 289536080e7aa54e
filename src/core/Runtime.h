// The process's devices.
#pragma once

#include "core/Device.h"

#include <functional>

namespace chip {

class Runtime {
public:
  /// Loads the plugins at the first call, and is never destroyed. Throws if an option is invalid.
  static Runtime &get();
  /// Null until get() has succeeded.
  static Runtime *ifStarted();
  /// The same, with other devices than the plugins' if it is the first call.
  static Runtime &start(const std::function<backend::Discovery()> &discover);
  /// Whether the process has begun to exit.
  static bool exiting();

  /// Each physical device once, GPUs first. May be empty.
  const std::vector<std::unique_ptr<Device>> &devices() const { return list; }
  /// Throws NoDevice, saying why, where there is none at all, and otherwise InvalidDevice.
  Device &device(int index) const;
  /// One line for each driver or device that is not listed, saying why.
  const std::vector<std::string> &skipped() const { return skippedLines; }

private:
  explicit Runtime(backend::Discovery discovery);
  std::string whyNoDevice() const;

  std::string problem;
  std::vector<std::unique_ptr<Device>> list;
  std::vector<std::string> skippedLines;
};

/// The calling thread's device; at first, device 0.
Device &currentDevice();
void setCurrentDevice(int index);

} // namespace chip
