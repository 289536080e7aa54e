#pragma once

#include "core/Module.h"
#include "core/ParameterBuffer.h"
#include "core/Timeline.h"
#include "image/DeviceAbi.h"
#include "image/Variant.h"

namespace chip {

namespace jit {
struct BuiltKernel;
}

/// The driver's command that runs `built` over a grid.
backend::Launch commandFor(const jit::BuiltKernel &built, const Dim3 &grid, const Dim3 &block, ByteView argument);

/// One launch in the driver's terms, on the stack.
class Launch {
public:
  /// Validates, and compiles if need be.
  Launch(Device &device, Function &function, const LaunchConfig &config, ByteView parameters);
  Launch(const Launch &) = delete;

  void submit(Timeline &timeline);

  /// Whether all that it needs is in the driver's command.
  bool recordable() const;
  /// That command, for replays in `timeline` alone.
  const backend::Launch &boundTo(Timeline &timeline);
  const jit::BuiltKernel &built() const { return *chosen; }

private:
  void bindServices(Timeline &timeline);
  void submitIndirectly(Timeline &timeline);

  const KernelInfo &kernel;
  const jit::BuiltKernel *chosen;
  /// With CHIP_SANITIZE=memory.
  std::shared_ptr<const Buffer> allocations;
  backend::Launch command;
  ParameterBuffer argument;
};

} // namespace chip
