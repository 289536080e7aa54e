// How a program that runs on the test driver looks inside it.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <dlfcn.h>
#include <map>
#include <string>

struct ZeTestControls {
  /// Calls `visit` for each function that has been called since the last time, with the number of calls.
  void (*takeCounts)(void (*visit)(void *context, const char *function, uint64_t calls), void *context);
  /// Makes one call fail with `result`: the one after the next `skip` whose names start with `prefix`. Calls that
  /// release something are left out. A null prefix withdraws it. Returns whether the last such failure took place.
  bool (*injectFailure)(const char *prefix, uint64_t skip, uint32_t result);
};

/// Null unless the test driver has been loaded.
inline const ZeTestControls *zeTestControls() {
  const char *path = std::getenv("ZE_ENABLE_ALT_DRIVERS");
  void *driver = path ? dlopen(path, RTLD_NOW | RTLD_NOLOAD) : nullptr;
  return static_cast<const ZeTestControls *>(driver ? dlsym(driver, "zeTestDriverControls") : nullptr);
}

using ZeCalls = std::map<std::string, uint64_t>;

/// How often each function has been called since the last time.
inline ZeCalls takeZeCalls() {
  ZeCalls calls;
  auto visit = [](void *context, const char *function, uint64_t count) {
    static_cast<ZeCalls *>(context)->emplace(function, count);
  };
  zeTestControls()->takeCounts(visit, &calls);
  return calls;
}
