#pragma once

#include "backend/Level0/Kernel.h"

namespace chip::backend::level0 {

/// A command that owns its arguments.
using Step = std::function<void(Commands &)>;

/// Turns the commands of a Queue or a Recording into steps.
template <class Base> class Deferred : public Base {
public:
  void copy(void *to, const void *from, size_t bytes) override {
    take([=](Commands &commands) { commands.copy(to, from, bytes); });
  }

  void copyBox(void *to, Pitch toPitch, const void *from, Pitch fromPitch, size_t rowBytes, size_t rows,
               size_t slices) override {
    take([=](Commands &commands) { commands.copyBox(to, toPitch, from, fromPitch, rowBytes, rows, slices); });
  }

  void fill(void *to, ByteView pattern, size_t bytes) override {
    take([=, kept = Bytes(pattern.begin(), pattern.end())](Commands &commands) { commands.fill(to, kept, bytes); });
  }

  void launch(const Launch &launch) override {
    static_cast<ZeKernel *>(launch.kernel)->checkShape(launch);
    take([launch, kept = Bytes(launch.argument.begin(), launch.argument.end())](Commands &commands) {
      commands.launch({launch.kernel, launch.groups, launch.groupSize, kept});
    });
  }

private:
  virtual void take(Step step) = 0;
};

} // namespace chip::backend::level0
