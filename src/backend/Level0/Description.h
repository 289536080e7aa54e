#pragma once

#include "backend/Level0/Api.h"

#include <optional>

namespace chip::backend::level0 {

/// What the plugin knows of a device.
struct Description {
  ze_driver_handle_t driver;
  ze_device_handle_t device;
  uint32_t apiVersion;
  DeviceInfo info;

  uint32_t computeGroup;
  size_t maxPatternBytes;
  /// Engines that only copy, where the device has memory of its own.
  std::optional<uint32_t> copyGroup;
  Dim3 maxGroupSize, maxGroups;

  /// Larger allocations need the extension for relaxed limits.
  uint64_t maxPlainAllocationBytes;
  /// Otherwise host memory serves as Shared, and needs no migration.
  bool migratesSharedMemory;

  uint64_t ticksPerSecond;
  uint32_t timestampBits;

  bool hasInOrderLists() const { return apiVersion >= makeVersion(1, 7); }
};

/// Throws the reason why the device cannot be used.
Description describe(ze_driver_handle_t driver, ze_device_handle_t device);

} // namespace chip::backend::level0
