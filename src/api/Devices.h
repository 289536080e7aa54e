#pragma once

#include "api/Api.h"
#include "core/Runtime.h"

namespace chip::api {

/// Throws InvalidDevice, or NoDevice.
inline Device &deviceAt(int index) { return Runtime::get().device(index); }

const hipDeviceProp_t &propertiesOf(const Device &device);
/// The device's primary context.
hipCtx_t primaryOf(const Device &device);

/// Destroys everything that the program has on `device`.
void resetDevice(Device &device);
/// Throws InvalidValue for flags that hipSetDeviceFlags does not take.
void checkDeviceFlags(unsigned flags);
/// These throw InvalidValue for a number outside the enumeration.
void checkConfig(hipFuncCache_t config);
void checkConfig(hipSharedMemConfig config);

} // namespace chip::api
