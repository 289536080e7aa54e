#pragma once

#include <string>

namespace chip {

/// lib/chip of the installation that holds this code, which lies there or one folder below the prefix.
const std::string &privateFolder();

} // namespace chip
