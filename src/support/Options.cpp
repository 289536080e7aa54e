#include "support/Options.h"

#include "support/Error.h"
#include "support/UserFolders.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <sstream>

namespace chip {
namespace {

using Choices = std::vector<std::string_view>;

struct Declaration {
  const char *name;
  /// Null where being unset is a state of its own.
  const char *defaultValue;
  const char *help;
  /// Empty where any text will do.
  Choices choices;
  void (*apply)(Options &options, const std::string &value, const Choices &choices);
};

std::string listed(const Choices &choices) {
  std::string text;
  for (auto choice : choices)
    text += concat(text.empty() ? "" : ", ", choice);
  return text;
}

size_t choose(const std::string &value, const Choices &choices) {
  auto found = std::ranges::find(choices, value);
  if (found == choices.end())
    fail(Status::InvalidValue, "'", value, "' is not one of: ", listed(choices));
  return found - choices.begin();
}

template <auto member> void setText(Options &options, const std::string &value, const Choices &choices) {
  if (!value.empty() && !choices.empty())
    choose(value, choices);
  options.*member = value;
}

template <auto member, uint64_t unit> void setNumber(Options &options, const std::string &value, const Choices &) {
  uint32_t number = 0;
  auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  if (error != std::errc() || *end || !number)
    fail(Status::InvalidValue, "'", value, "' is not a whole number from 1 to ", UINT32_MAX);
  options.*member = number * unit;
}

void setLogLevel(Options &options, const std::string &value, const Choices &choices) {
  options.logLevel = static_cast<log::Level>(choose(value, choices));
}

void setDisabled(Options &options, const std::string &value, const Choices &choices) {
  std::istringstream list(value);
  for (std::string item; std::getline(list, item, ',');)
    if (!item.empty())
      options.disabledFeatures.set(choose(item, choices));
}

void setDumpFolder(Options &options, const std::string &value, const Choices &) {
  if (value == "1" || value == "on")
    options.dumpFolder = ".";
  else if (value != "0" && value != "off")
    options.dumpFolder = value;
}

void setSanitizer(Options &options, const std::string &value, const Choices &choices) {
  options.sanitizeMemory = !value.empty() && choose(value, choices) == 0;
}

/// Where two set the same thing, the later wins.
std::vector<Declaration> declarations() {
  return {
      {"CHIP_LOGLEVEL",
       "warn",
       "The least level that is logged",
       {"trace", "debug", "info", "warn", "err", "crit", "off"},
       setLogLevel},
      {"CHIP_BE", nullptr, "The one backend to load", {"opencl", "level0"}, setText<&Options::backend>},
      {"CHIP_PLATFORM", nullptr, "Keeps one platform, by index or part of its name", {}, setText<&Options::platform>},
      {"CHIP_DEVICE_TYPE",
       nullptr,
       "Keeps one type of device",
       {"gpu", "cpu", "accel", "default"},
       setText<&Options::deviceType>},
      {"CHIP_DEVICE", nullptr, "Keeps one device, by index or part of its name", {}, setText<&Options::device>},
      {"CUDA_VISIBLE_DEVICES",
       nullptr,
       "The devices that the program sees, in order",
       {},
       setText<&Options::visibleDevices>},
      {"HIP_VISIBLE_DEVICES", nullptr, "The same, and takes precedence", {}, setText<&Options::visibleDevices>},
      {"CHIP_DISABLE",
       nullptr,
       "Features to do without, separated by commas",
       {"block-mode", "vectorizer", "specialization", "subgroups", "fp64", "fp16", "float-atomics",
        "generic-address-space", "usm", "fine-svm", "svm", "command-buffers"},
       setDisabled},
      {"CHIP_MODULE_CACHE_DIR",
       nullptr,
       "The kernel cache's folder; empty for no cache",
       {},
       setText<&Options::cacheFolder>},
      {"CHIP_MODULE_CACHE_MB", "1024", "The cache's size limit", {}, setNumber<&Options::cacheBytes, 1 << 20>},
      {"CHIP_JIT_TIMEOUT",
       "600",
       "Seconds after which a compilation is given up",
       {},
       setNumber<&Options::jitTimeoutSeconds, 1>},
      {"CHIP_JIT_FLAGS", nullptr, "More flags for the driver's compiler", {}, setText<&Options::jitFlags>},
      {"CHIP_DUMP_SPIRV",
       nullptr,
       "A folder for the code that drivers are given; 1 for the current one",
       {},
       setDumpFolder},
      // chip-jit reads it.
      {"CHIP_DUMP_PASSES", nullptr, "A folder for the IR after each of the JIT's passes", {}, nullptr},
      {"CHIP_TRACE", nullptr, "A file for a timeline that Perfetto opens", {}, setText<&Options::traceFile>},
      {"CHIP_SANITIZE", nullptr, "Checks that kernels run with", {"memory"}, setSanitizer},
  };
}

} // namespace

Options readOptions() {
  Options options;
  options.cacheFolder = userCacheFolder("chip/kernels");
  for (const auto &declaration : declarations()) {
    const char *value = std::getenv(declaration.name);
    if (declaration.defaultValue && (!value || !*value))
      value = declaration.defaultValue;
    try {
      if (value && declaration.apply)
        declaration.apply(options, value, declaration.choices);
    } catch (const Error &error) {
      options.problem = concat(declaration.name, ": ", error.what());
    }
  }
  return options;
}

const Options &options() {
  static const auto *options = new Options(readOptions());
  return *options;
}

std::vector<OptionHelp> describeOptions() {
  std::vector<OptionHelp> help;
  for (const auto &option : declarations())
    help.push_back({option.name, option.defaultValue ? option.defaultValue : "",
                    concat(option.help, option.choices.empty() ? "" : ": ", listed(option.choices))});
  return help;
}

} // namespace chip
