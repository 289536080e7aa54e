// Devices to compile for without owning them.
#pragma once

#include "image/Capabilities.h"

#include <map>

namespace chip {

const std::map<std::string, Capabilities> &deviceProfiles();

/// What each entry of CHIP_DISABLE that concerns the JIT takes from a device.
const std::map<std::string, void (*)(Capabilities &)> &featureRemovals();

} // namespace chip
