// usage: misuse MISTAKE
// Makes one mistake, to show that the test driver or the validation layer catches it.
#include "backend/Level0/Api.h"

#include <csignal>
#include <cstdio>
#include <map>
#include <unistd.h>

using namespace chip::backend::level0;

namespace {

/// Frees nothing, unless a mistake does.
struct Setup {
  Setup() {
    startLoader();
    ze_driver_handle_t driver = ZE_LIST(ze_driver_handle_t, zeDriverGet).at(0);
    device = ZE_LIST(ze_device_handle_t, zeDeviceGet, driver).at(0);
    ze_context_desc_t contextOptions{};
    ZE_CALL(zeContextCreate, driver, &contextOptions, &context);
    ze_command_queue_desc_t listOptions{.ordinal = 1};
    ZE_CALL(zeCommandListCreateImmediate, context, device, &listOptions, &list);
    ZE_CALL(zeCommandListReset, list);
    ze_device_mem_alloc_desc_t memoryOptions{};
    ZE_CALL(zeMemAllocDevice, context, &memoryOptions, 64, 64, device, &memory);
    ze_event_pool_desc_t poolOptions{.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE, .count = 2};
    ze_event_pool_handle_t pool = nullptr;
    ZE_CALL(zeEventPoolCreate, context, &poolOptions, 0, nullptr, &pool);
    for (uint32_t index : {0, 1}) {
      ze_event_desc_t options{.index = index, .signal = ZE_EVENT_SCOPE_FLAG_HOST};
      ZE_CALL(zeEventCreate, pool, &options, &events[index]);
    }
  }

  /// Keeps what follows from running.
  void hold() { ZE_CALL(zeCommandListAppendWaitOnEvents, list, 1, &events[0]); }
  void copy(void *to, const void *from, size_t bytes, ze_event_handle_t signal = nullptr) const {
    ZE_TRY(zeCommandListAppendMemoryCopy, list, to, from, bytes, signal, 0, nullptr);
  }

  ze_device_handle_t device = nullptr;
  ze_context_handle_t context = nullptr;
  ze_command_list_handle_t list = nullptr;
  ze_event_handle_t events[2] = {};
  void *memory = nullptr;
};

void assumeOrder(Setup &setup) {
  // A driver that happens to start the first copy before it has the second gets another try.
  for (int attempt = 0; attempt < 100; ++attempt) {
    char first = 1, second = 2, result = 0;
    setup.copy(&result, &first, 1);
    setup.copy(&result, &second, 1);
    ZE_CALL(zeCommandListHostSynchronize, setup.list, UINT64_MAX);
    if (result == first) {
      std::puts("the copies ran out of order");
      return;
    }
  }
}

void touchDeviceMemory(Setup &setup) {
  char value = 1;
  setup.copy(setup.memory, &value, 1);
  ZE_CALL(zeCommandListHostSynchronize, setup.list, UINT64_MAX);
  std::signal(SIGSEGV, [](int) { _exit(write(1, "the host faulted\n", 17) < 0); });
  *static_cast<volatile char *>(setup.memory) = 2;
}

} // namespace

int main(int count, char **words) {
  static char bytes[128];
  const std::map<std::string, void (*)(Setup &)> mistakes = {
      {"leak", [](Setup &) {}},
      {"order", assumeOrder},
      {"touch", touchDeviceMemory},
      {"overrun", [](Setup &setup) { setup.copy(setup.memory, bytes, 65); }},
      {"pattern",
       [](Setup &setup) {
         ZE_TRY(zeCommandListAppendMemoryFill, setup.list, setup.memory, bytes, 32, 64, nullptr, 0, nullptr);
       }},
      {"early_free",
       [](Setup &setup) {
         setup.hold();
         setup.copy(setup.memory, bytes, 64);
         ZE_TRY(zeMemFree, setup.context, setup.memory);
       }},
      {"early_reset",
       [](Setup &setup) {
         setup.hold();
         ZE_TRY(zeEventHostReset, setup.events[0]);
       }},
      {"cycle",
       [](Setup &setup) {
         ZE_TRY(zeCommandListAppendBarrier, setup.list, setup.events[1], 1, &setup.events[0]);
         ZE_TRY(zeCommandListAppendBarrier, setup.list, setup.events[0], 1, &setup.events[1]);
       }},
  };
  Setup setup;
  mistakes.at(count == 2 ? words[1] : "")(setup);
}
