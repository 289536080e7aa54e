#pragma once

#include "backend/OpenCL/Memory.h"

#include <mutex>

namespace chip::backend::opencl {

class ClKernel : public Kernel {
public:
  /// Builds the program.
  ClKernel(const Description &description, Memory &memory, Owned<cl_program> program, const std::string &extraFlags);

  Bytes nativeBinary() override;
  uint32_t maxThreadsPerGroup() override { return maxThreads; }

  void enqueue(cl_command_queue queue, const Launch &launch, std::span<const cl_event> after, cl_event *done);

private:
  Memory &memory;
  Owned<cl_program> program;
  Owned<cl_kernel> kernel;
  uint32_t maxThreads = 0;

  /// Guards the state that the driver keeps in `kernel`, and our record of it.
  std::mutex mutex;
  Bytes argument;
  uint64_t exposedGeneration = 0;
};

} // namespace chip::backend::opencl
