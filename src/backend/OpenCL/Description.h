#pragma once

#include "backend/OpenCL/Api.h"

namespace chip::backend::opencl {

/// What the plugin knows of a device.
struct Description {
  cl_platform_id platform;
  cl_device_id device;
  DeviceInfo info;
  /// Kernels run in this process and reach all its memory, declared to them or not.
  bool runsInHostMemory;
  bool takesQueuePriority;

  bool takesPtx() const { return info.capabilities.mode == ExecutionMode::Ptx; }
};

/// Throws the reason why the device cannot be used.
Description describe(cl_platform_id platform, cl_device_id device);

} // namespace chip::backend::opencl
