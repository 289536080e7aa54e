// Messages on stderr, filtered by CHIP_LOGLEVEL. Keeps spdlog's headers out of every other file.
#pragma once

#include "support/Text.h"

namespace chip::log {

enum class Level { Trace, Debug, Info, Warning, Error, Critical, Off };

bool enabled(Level level);
void write(Level level, const std::string &message);

template <class... Parts> void at(Level level, const Parts &...parts) {
  if (enabled(level))
    write(level, concat(parts...));
}
template <class... Parts> void debug(const Parts &...parts) { at(Level::Debug, parts...); }
template <class... Parts> void info(const Parts &...parts) { at(Level::Info, parts...); }
/// Shown by default, like error(): not for anything that a correct program does.
template <class... Parts> void warning(const Parts &...parts) { at(Level::Warning, parts...); }
template <class... Parts> void error(const Parts &...parts) { at(Level::Error, parts...); }

} // namespace chip::log
