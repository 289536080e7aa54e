#include "support/Log.h"

#include "support/Options.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace chip::log {

bool enabled(Level level) { return level >= options().logLevel; }

void write(Level level, const std::string &message) {
  // Outside spdlog's registry, which the program may use itself, and never destroyed.
  static auto *logger = [] {
    auto *logger = new spdlog::logger("CHIP", std::make_shared<spdlog::sinks::stderr_sink_st>());
    logger->set_pattern("%n %l: %v");
    logger->set_level(spdlog::level::trace);
    return logger;
  }();
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  logger->log(static_cast<spdlog::level::level_enum>(level), spdlog::string_view_t(message));
}

} // namespace chip::log
