#pragma once

#include "backend/Level0/Session.h"

namespace chip::backend::level0 {

class ZeKernel : public Kernel {
public:
  /// Builds a module from code in that ZE_MODULE_FORMAT.
  ZeKernel(const Session &session, uint32_t format, ByteView code, const std::string &extraFlags);

  Bytes nativeBinary() override;
  uint32_t maxThreadsPerGroup() override { return maxThreads; }

  /// Throws if the device cannot run a launch of this shape.
  void checkShape(const Launch &launch) const;
  void append(ze_command_list_handle_t list, const Launch &launch);

private:
  const Description &description;
  Owned<ze_module_handle_t> module;
  Owned<ze_kernel_handle_t> kernel;
  uint32_t maxThreads;

  /// Guards the state that the driver keeps in `kernel`, and our record of it.
  std::mutex mutex;
  Bytes argument;
  Dim3 groupSize{0, 0, 0};
};

} // namespace chip::backend::level0
