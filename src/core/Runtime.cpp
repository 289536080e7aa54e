#include "core/Runtime.h"

#include "core/Discovery.h"
#include "core/Exit.h"
#include "support/DriverState.h"
#include "support/Trace.h"

#include <pthread.h>

namespace chip {
namespace {

std::atomic<Runtime *> instance{nullptr};
thread_local Device *chosenDevice = nullptr;

void noteFork() {
  driverState = DriverState::Forked;
  instance = nullptr;
  chosenDevice = nullptr;
}

/// At load, so that the trace has the first calls too.
[[gnu::constructor]] void startTrace() {
  if (std::getenv("CHIP_TRACE") && !options().traceFile.empty())
    trace::start(options().traceFile);
}

} // namespace

Runtime::Runtime(backend::Discovery discovery) {
  if (!options().problem.empty()) {
    log::error(options().problem);
    problem = options().problem;
    return;
  }
  selectDevices(discovery, options());
  skippedLines = std::move(discovery.skipped);
  for (const auto &line : skippedLines)
    log::info("skipped ", line);
  for (auto &driver : discovery.devices) {
    DeviceTraits traits = *decideTraits(driver->info(), options());
    log::info("device ", list.size(), ": ", driver->info().name, " (", driver->info().platform, ")");
    list.push_back(std::make_unique<Device>(list.size(), std::move(driver), std::move(traits)));
  }
  if (list.empty() && !options().visibleDevices)
    log::error(whyNoDevice());
  pthread_atfork(nullptr, nullptr, noteFork);
  prepareForExit();
}

Runtime &Runtime::start(const std::function<backend::Discovery()> &discover) {
  requireDrivers();
  static auto *runtime = new Runtime(options().problem.empty() ? discover() : backend::Discovery());
  if (!runtime->problem.empty())
    fail(Status::InvalidValue, runtime->problem);
  instance = runtime;
  return *runtime;
}

Runtime &Runtime::get() {
  if (Runtime *runtime = ifStarted()) [[likely]]
    return *runtime;
  return start([] { return discoverDevices(options()); });
}

Runtime *Runtime::ifStarted() { return instance.load(std::memory_order_acquire); }

std::string Runtime::whyNoDevice() const {
  std::string text =
      options().backend.empty() ? "no device was found" : concat("no device was found for CHIP_BE=", options().backend);
  for (const auto &line : skippedLines)
    text += "\n  " + line;
  return text;
}

Device &Runtime::device(int index) const {
  if (list.empty())
    fail(Status::NoDevice, whyNoDevice());
  if (index < 0 || static_cast<size_t>(index) >= list.size())
    fail(Status::InvalidDevice, "there is no device ", index, " among ", list.size());
  return *list[index];
}

Device &currentDevice() {
  if (!chosenDevice) [[unlikely]]
    setCurrentDevice(0);
  return *chosenDevice;
}

void setCurrentDevice(int index) { chosenDevice = &Runtime::get().device(index); }

} // namespace chip
