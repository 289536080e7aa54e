#include "support/ExitOrder.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace chip {
namespace {

struct Handler {
  void (*function)(void *);
  void *argument;
};

struct State {
  std::mutex mutex;
  std::map<void *, bool> isDriver;
  bool postponing = false;
  std::vector<Handler> postponed;
};

State &state() {
  static auto *state = new State;
  return *state;
}

thread_local unsigned loading = 0;

void runOrPostpone(void *entry) {
  std::unique_ptr<Handler> handler(static_cast<Handler *>(entry));
  if (std::lock_guard lock(state().mutex); state().postponing)
    return state().postponed.push_back(*handler);
  handler->function(handler->argument);
}

void noteExit(void *) {
  std::lock_guard lock(state().mutex);
  state().postponing = true;
}

bool hasLoadedDrivers = false;

bool isDriver(void *library) {
  std::lock_guard lock(state().mutex);
  return state().isDriver.try_emplace(library, loading > 0).first->second;
}

} // namespace

LoadingDriver::LoadingDriver() {
  loading++;
  __atomic_store_n(&hasLoadedDrivers, true, __ATOMIC_RELAXED);
}

LoadingDriver::~LoadingDriver() { loading--; }

// A program's sanitizer calls this while it starts up, when nothing that it intercepts may be used yet.
[[clang::disable_sanitizer_instrumentation]] int registerExitHandler(void (*function)(void *), void *argument,
                                                                     void *library) {
  // Found at the first call, before there are threads. The C library may come before this one in the search order.
  static void *original;
  if (!original)
    original = dlsym(RTLD_NEXT, "__cxa_atexit");
  if (!original)
    original = dlsym(dlopen(LIBC_SO, RTLD_LAZY), "__cxa_atexit");
  auto *registerWithLibc = reinterpret_cast<decltype(&registerExitHandler)>(original);
  if (!library || !__atomic_load_n(&hasLoadedDrivers, __ATOMIC_RELAXED) || !isDriver(library))
    return registerWithLibc(function, argument, library);
  // The second belongs to no library, so exit() runs it just before the first, and dlclose() does not.
  return registerWithLibc(runOrPostpone, new Handler{function, argument}, library) ||
         registerWithLibc(noteExit, nullptr, nullptr);
}

void beforeDriversExit(void (*handler)(void *)) {
  // It goes the way of a driver's: through the process's first __cxa_atexit, and in the name of a library of its own.
  static char library;
  LoadingDriver asDriver;
  if (void *function = dlsym(dlopen(nullptr, RTLD_LAZY), "__cxa_atexit"))
    reinterpret_cast<decltype(&registerExitHandler)>(function)(handler, nullptr, &library);
}

void runPostponedHandlers() {
  std::unique_lock lock(state().mutex);
  state().postponing = false;
  std::vector<Handler> handlers = std::exchange(state().postponed, {});
  lock.unlock();
  for (auto [function, argument] : handlers)
    function(argument);
}

} // namespace chip
