// The Level Zero plugin's devices and contexts.
#include "backend/Level0/Kernel.h"
#include "backend/Level0/Point.h"
#include "backend/Level0/Queue.h"
#include "backend/common/DriverScope.h"

#include <unordered_map>
#include <utility>

namespace chip::backend::level0 {
namespace {

/// A program's own objects. Either may be null.
struct Adopted {
  ze_context_handle_t context = nullptr;
  ze_command_list_handle_t list = nullptr;
};

class ZeContext : public Context {
public:
  ZeContext(const Description &description, Adopted adopted)
      : session(description, adopted.context), firstList(adopted.list) {}

  void *allocate(MemoryKind kind, size_t bytes) override {
    Owned<void *> memory = session.allocate(kind, std::max<size_t>(bytes, 1));
    void *address = memory.get();
    std::lock_guard lock(mutex);
    allocations.emplace(address, std::move(memory));
    return address;
  }

  void release(void *allocation) override {
    std::unique_lock lock(mutex);
    auto node = allocations.extract(allocation);
    lock.unlock();
    if (!node)
      throw Error(Error::Driver, "the address to release is not that of an allocation");
  }

  bool coherent(MemoryKind) override { return true; }

  std::unique_ptr<Queue> createQueue(int priority) override {
    return level0::createQueue(session, priority, firstList.exchange(nullptr));
  }
  std::shared_ptr<Gate> createGate() override { return std::make_shared<Point>(session); }
  std::shared_ptr<Signal> adoptSignal(void *event) override {
    return std::make_shared<Point>(session, static_cast<ze_event_handle_t>(event));
  }

  std::unique_ptr<Kernel> build(ByteView code, const std::string &extraFlags) override {
    return std::make_unique<ZeKernel>(session, ZE_MODULE_FORMAT_IL_SPIRV, code, extraFlags);
  }
  std::unique_ptr<Kernel> load(ByteView nativeBinary) override {
    return std::make_unique<ZeKernel>(session, ZE_MODULE_FORMAT_NATIVE, nativeBinary, "");
  }

private:
  Session session;
  std::atomic<ze_command_list_handle_t> firstList;
  std::mutex mutex;
  std::unordered_map<void *, Owned<void *>> allocations;
};

class ZeDevice : public Device {
public:
  explicit ZeDevice(Description description) : description(std::move(description)) {}

  const DeviceInfo &info() const override { return description.info; }
  std::unique_ptr<Context> open(MemoryStrategy) override {
    return std::make_unique<ZeContext>(description, std::exchange(adopted, {}));
  }

  // A command queue takes no single commands, so only an immediate list can be adopted.
  bool adopt(std::span<const uintptr_t> handles) override {
    if (handles.size() < 4 || handles[1] != reinterpret_cast<uintptr_t>(description.device))
      return false;
    adopted = {reinterpret_cast<ze_context_handle_t>(handles[2]),
               reinterpret_cast<ze_command_list_handle_t>(handles.size() > 4 ? handles[4] : 0)};
    return true;
  }

private:
  Description description;
  Adopted adopted;
};

template <class Action> void attempt(Discovery &discovery, const std::string &subject, Action action) {
  try {
    action();
  } catch (const Error &error) {
    discovery.skipped.push_back(subject + ": " + error.what());
  }
}

void addDevices(ze_driver_handle_t driver, uint32_t driverIndex, Discovery &discovery) {
  auto devices = ZE_LIST(ze_device_handle_t, zeDeviceGet, driver);
  if (devices.empty())
    throw Error(Error::Unsupported, "it has no device");
  for (size_t index = 0; index < devices.size(); ++index)
    attempt(discovery, "Level Zero device " + std::to_string(index) + " of driver " + std::to_string(driverIndex), [&] {
      Description description = describe(driver, devices[index]);
      description.info.platformIndex = driverIndex;
      discovery.devices.push_back(std::make_unique<ZeDevice>(std::move(description)));
    });
}

void addDrivers(Discovery &discovery) {
  [[maybe_unused]] static bool started = (startLoader(), true);
  auto drivers = ZE_LIST(ze_driver_handle_t, zeDriverGet);
  for (uint32_t index = 0; index < drivers.size(); ++index)
    attempt(discovery, "Level Zero driver " + std::to_string(index),
            [&] { addDevices(drivers[index], index, discovery); });
}

} // namespace
} // namespace chip::backend::level0

void chipDiscoverDevices(chip::backend::Discovery &discovery) {
  using namespace chip::backend;
  DriverScope scope;
  level0::attempt(discovery, "Level Zero", [&] { level0::addDrivers(discovery); });
}
