// From plugins and options to the list of devices, and how each is used.
#pragma once

#include "core/Device.h"
#include "support/Options.h"

namespace chip {

/// Works around faults of drivers that only their environment can turn off. Comes before any is loaded.
void prepareDrivers(const Options &options);

/// The same for chip-build: makes drivers put into their binaries what they would compile at a first launch.
/// `cautious` is for code that has crashed a compiler.
void prepareCompilers(const Options &options, bool cautious);

/// Level Zero's devices come before OpenCL's.
backend::Discovery discoverDevices(const Options &options);

/// Leaves the devices that the options choose, each physical one once and GPUs first, and notes why the others went.
void selectDevices(backend::Discovery &discovery, const Options &options);

/// None if CHIP_DISABLE leaves the device no kind of memory.
std::optional<DeviceTraits> decideTraits(const backend::DeviceInfo &info, const Options &options);

} // namespace chip
