// What hipcc would have made of a program for the simulator.
#pragma once

#include "Simulator.h"

#include <cuda_runtime.h>
#include <functional>
#include <string>

namespace simulator {

/// Launches the kernel with one of the names that FakeJit.cpp knows, or "mix" or "blend".
cudaError_t launch(const std::string &kernel, cudaStream_t stream, Mix mix);
void launchMix(cudaStream_t stream, unsigned *to, const unsigned *from, unsigned salt);

/// The runtime starts once in a process, so cases that need a new one run in a child. Returns its exit status.
int inChild(const std::function<void()> &body);

/// A new folder that goes when this does.
struct TemporaryFolder {
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder &) = delete;
  ~TemporaryFolder();
  std::string path;
};

} // namespace simulator
