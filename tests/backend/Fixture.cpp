#include "Fixture.h"

#include <catch2/catch_message.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>

#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <numeric>

namespace chip::backend::test {
namespace {

std::filesystem::path suiteFolder() { return std::filesystem::canonical("/proc/self/exe").parent_path(); }

/// Shared by all tests, because a build takes far longer than a test.
struct {
  std::vector<Discovery> discoveries;
  std::vector<std::pair<std::string, std::unique_ptr<Fixture>>> fixtures;
} shared;

void openDevices() {
  const char *chosen = std::getenv("CHIP_BE");
  for (std::string plugin : {"opencl", "level0"}) {
    if (chosen && plugin != chosen)
      continue;
    for (auto &device : shared.discoveries.emplace_back(discover(plugin)).devices)
      for (MemoryStrategy strategy : device->info().memoryStrategies)
        shared.fixtures.emplace_back(plugin + ", " + device->info().name + ", memory strategy " +
                                         std::to_string(int(strategy)),
                                     std::make_unique<Fixture>(*device, strategy));
  }
}

/// Closes the devices while their drivers are still whole.
struct CloseDevices : Catch::EventListenerBase {
  using EventListenerBase::EventListenerBase;
  void testRunEnded(const Catch::TestRunStats &) override { shared.fixtures.clear(); }
};
CATCH_REGISTER_LISTENER(CloseDevices)

} // namespace

Discovery discover(const std::string &plugin) {
  void *library = dlopen((suiteFolder() / ("../../lib/chip/libchip-" + plugin + ".so")).c_str(), RTLD_NOW);
  if (!library)
    FAIL(dlerror());
  Discovery discovery;
  reinterpret_cast<decltype(&chipDiscoverDevices)>(dlsym(library, "chipDiscoverDevices"))(discovery);
  return discovery;
}

Bytes readFile(const std::string &name) {
  std::ifstream file(suiteFolder() / name, std::ios::binary);
  REQUIRE(file);
  return {std::istreambuf_iterator<char>(file), {}};
}

Words sequence(size_t count, uint32_t first) {
  Words values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

Fixture::Fixture(Device &device, MemoryStrategy strategy)
    : device(device), strategy(strategy), info(device.info()),
      code(readFile(info.capabilities.mode == ExecutionMode::Ptx ? "operations.ptx" : "operations.spv")),
      context(device.open(strategy)), queue(context->createQueue(0)), kernel(context->build(code, "")) {}

Fixture::~Fixture() {
  for (void *allocation : allocations)
    context->release(allocation);
}

void Fixture::run(Commands &commands, Operation operation, void *out, const void *in, uint32_t value, uint32_t count) {
  Arguments arguments{addressOf(out), addressOf(in), operation, value};
  commands.launch({kernel.get(), {count}, {}, bytesOf(arguments)});
}

void onEveryDevice(const std::function<void(Fixture &)> &test) {
  if (shared.discoveries.empty())
    openDevices();
  std::string skipped;
  for (const Discovery &discovery : shared.discoveries)
    for (const std::string &line : discovery.skipped)
      skipped += line + '\n';
  if (shared.fixtures.empty())
    FAIL("No device.\n" << skipped);
  for (auto &[name, fixture] : shared.fixtures) {
    INFO(name);
    CHECK_NOTHROW(test(*fixture));
    fixture->queue->finish();
  }
}

Error::Kind failureOf(const std::function<void()> &action) {
  try {
    action();
  } catch (const Error &error) {
    return error.kind;
  }
  throw std::logic_error("the action did not fail");
}

} // namespace chip::backend::test
