#pragma once

#include "image/DeviceAbi.h"
#include "support/Error.h"

namespace chip {

/// Prints the reports on stderr, and returns the error that the first stands for. There must be one.
Error announceReports(const abi::Services &services);

} // namespace chip
