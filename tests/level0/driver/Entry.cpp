// The tables that the loader asks for, and what happens at the start of every call.
#include "Controls.h"
#include "Driver.h"

#include <map>
#include <utility>

namespace chip::backend::level0 {
namespace {

auto &counts = *new std::map<std::string, uint64_t>;

struct Injection {
  std::string prefix;
  uint64_t skip = 0;
  ze_result_t result = ZE_RESULT_SUCCESS;
  bool happened = false;

  bool strikes(std::string_view name) {
    if (result == ZE_RESULT_SUCCESS || happened || !name.starts_with(prefix) || name.ends_with("Destroy") ||
        name.ends_with("Free"))
      return false;
    return happened = skip-- == 0;
  }
};
auto &injection = *new Injection;

/// Lists, kernels and event pools take one call at a time. It is noted before the call waits for driverMutex().
class Exclusive {
public:
  template <class First, class... Rest> explicit Exclusive(First first, Rest...) {
    if constexpr (std::is_same_v<First, ze_command_list *> || std::is_same_v<First, ze_kernel *> ||
                  std::is_same_v<First, ze_event_pool *>) {
      std::lock_guard lock(shared().mutex);
      demand(shared().inUse.insert(first).second, "two threads must not use the handle at once");
      handle = first;
    }
  }
  ~Exclusive() {
    std::lock_guard lock(shared().mutex);
    shared().inUse.erase(handle);
  }

private:
  struct Shared {
    std::mutex mutex;
    std::set<void *> inUse;
  };
  static Shared &shared() {
    static auto *instance = new Shared;
    return *instance;
  }
  void *handle = nullptr;
};

template <class Argument> void checkHandle([[maybe_unused]] Argument argument) {
  if constexpr (std::is_convertible_v<Argument, Object *>)
    demand(!argument || isAlive(argument), "a handle must be that of a living object");
}

template <class... Arguments>
ze_result_t enter(const char *name, uint32_t minor, ze_result_t (*function)(Arguments...), Arguments... arguments) {
  try {
    Exclusive exclusive(arguments...);
    std::lock_guard lock(driverMutex());
    ++counts[name];
    demand(minor <= apiMinor(), "the function is newer than the driver");
    (checkHandle(arguments), ...);
    return injection.strikes(name) ? injection.result : function(arguments...);
  } catch (const std::exception &error) {
    report(std::string(name) + ": " + error.what());
    return ZE_RESULT_ERROR_INVALID_ARGUMENT;
  }
}

namespace entry {
#define ZE_FUNCTION(name, minor, ...)                                                                                  \
  ze_result_t (*const name)(__VA_ARGS__) = [](auto... arguments) {                                                     \
    return enter(#name, minor, level0::name, arguments...);                                                            \
  };
#include "backend/Level0/ZeFunctions.def"
} // namespace entry

/// A function and its place in a table, as ze_ddi.h orders them.
struct Slot {
  template <class Function>
  Slot(size_t index, Function function) : index(index), function(reinterpret_cast<void *>(function)) {}
  size_t index;
  void *function;
};

ze_result_t fill(void **table, std::initializer_list<Slot> slots) {
  for (Slot slot : slots)
    table[slot.index] = slot.function;
  return ZE_RESULT_SUCCESS;
}

void takeCounts(void (*visit)(void *, const char *, uint64_t), void *context) {
  std::lock_guard lock(driverMutex());
  for (const auto &[name, calls] : std::exchange(counts, {}))
    visit(context, name.c_str(), calls);
}

bool injectFailure(const char *prefix, uint64_t skip, uint32_t result) {
  std::lock_guard lock(driverMutex());
  return std::exchange(injection, prefix ? Injection{prefix, skip, ze_result_t(result)} : Injection{}).happened;
}

} // namespace

#define EXPORT extern "C" __attribute__((visibility("default")))
#define TABLE(name, ...)                                                                                               \
  EXPORT ze_result_t zeGet##name##ProcAddrTable(uint32_t, void **table) { return fill(table, {__VA_ARGS__}); }
#define AT(index, name) Slot(index, entry::ze##name)

EXPORT const ZeTestControls zeTestDriverControls{takeCounts, injectFailure};

TABLE(Global, AT(0, Init))
TABLE(Driver, AT(0, DriverGet), AT(1, DriverGetApiVersion), AT(2, DriverGetProperties),
      AT(4, DriverGetExtensionProperties))
TABLE(Device, AT(0, DeviceGet), AT(2, DeviceGetProperties), AT(3, DeviceGetComputeProperties),
      AT(4, DeviceGetModuleProperties), AT(5, DeviceGetCommandQueueGroupProperties), AT(6, DeviceGetMemoryProperties),
      AT(7, DeviceGetMemoryAccessProperties), AT(8, DeviceGetCacheProperties), AT(14, DeviceGetGlobalTimestamps))
TABLE(Context, AT(0, ContextCreate), AT(1, ContextDestroy))
TABLE(Mem, AT(0, MemAllocShared), AT(1, MemAllocDevice), AT(2, MemAllocHost), AT(3, MemFree),
      AT(4, MemGetAllocProperties))
TABLE(CommandList, AT(0, CommandListCreate), AT(1, CommandListCreateImmediate), AT(2, CommandListDestroy),
      AT(3, CommandListClose), AT(4, CommandListReset), AT(5, CommandListAppendWriteGlobalTimestamp),
      AT(6, CommandListAppendBarrier), AT(8, CommandListAppendMemoryCopy), AT(9, CommandListAppendMemoryFill),
      AT(10, CommandListAppendMemoryCopyRegion), AT(19, CommandListAppendWaitOnEvents),
      AT(22, CommandListAppendLaunchKernel), AT(28, CommandListHostSynchronize))
TABLE(CommandListExp, AT(1, CommandListImmediateAppendCommandListsExp))
TABLE(EventPool, AT(0, EventPoolCreate), AT(1, EventPoolDestroy))
TABLE(Event, AT(0, EventCreate), AT(1, EventDestroy), AT(3, EventHostSynchronize), AT(4, EventQueryStatus),
      AT(5, EventHostReset))
TABLE(Module, AT(0, ModuleCreate), AT(1, ModuleDestroy), AT(3, ModuleGetNativeBinary))
TABLE(ModuleBuildLog, AT(0, ModuleBuildLogDestroy), AT(1, ModuleBuildLogGetString))
TABLE(Kernel, AT(0, KernelCreate), AT(1, KernelDestroy), AT(3, KernelSetGroupSize), AT(6, KernelSetArgumentValue),
      AT(7, KernelSetIndirectAccess), AT(10, KernelGetProperties))

} // namespace chip::backend::level0
