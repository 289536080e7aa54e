// Consecutive small launches in block mode, as one launch of the driver. A CPU driver takes some microseconds to start
// a kernel and to notice its end; workers that stay inside one kernel need a fraction of that.
#pragma once

#include "core/Launch.h"
#include "image/JitProtocol.h"
#include "image/SequenceAbi.h"

namespace chip {

class Sequence {
public:
  /// Only `timeline` may run it.
  explicit Sequence(Timeline &timeline) : timeline(timeline) {}

  /// Whether `launch` can be part of any sequence.
  static bool takes(const Launch &launch, const LaunchConfig &config);
  /// False, with no change, if `launch` must start another sequence.
  bool add(Launch &launch, const Function &function);
  /// Starts compiling the joint kernel in the background, unless it is known.
  void close();

  /// False until that kernel is there, and for good if it cannot be made.
  bool ready() const;
  void submit(backend::Queue &queue) const;

private:
  struct Joint;
  static const Joint *jointOf(Device &device, std::shared_ptr<const jit::Program> program,
                              std::vector<KernelVariant> kernels);

  Timeline &timeline;
  std::shared_ptr<const jit::Program> program;
  std::vector<KernelVariant> kernels;
  /// Until close(), their `parameters` are offsets in `arguments`.
  std::vector<abi::SequenceTask> tasks;
  Bytes arguments;
  uint32_t workers = 1;
  Buffer table;
  const Joint *joint = nullptr;
};

} // namespace chip
