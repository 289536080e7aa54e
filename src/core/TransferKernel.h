// Copies and fills within one GPU's memory as a launch, where that beats the driver's commands. Drivers have none for
// filling a box, some copy a box row by row, and NVIDIA's takes longer to start either than a kernel.
#pragma once

#include "core/Command.h"

namespace chip {

namespace jit {
struct BuiltKernel;
}

/// Thread-safe. The kernel is built in the background, once a program has shown a use for it.
class TransferKernel {
public:
  explicit TransferKernel(Device &device) : device(device) {}

  // These take flattened commands on the device's own memory. False leaves the command to the driver.
  bool submit(backend::Queue &queue, const CopyCommand &copy);
  bool submit(backend::Queue &queue, const FillCommand &fill);

private:
  bool submit(backend::Queue &queue, const CopyCommand &box, uint64_t pattern);
  void build();

  Device &device;
  std::atomic<uint64_t> missed{0};
  std::atomic<const jit::BuiltKernel *> built{nullptr};
};

} // namespace chip
