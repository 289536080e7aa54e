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

/// Other libraries use it before this one's constructors have run.
struct State {
  decltype(&registerExitHandler) registerWithLibc =
      reinterpret_cast<decltype(&registerExitHandler)>(dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), "__cxa_atexit"));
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

} // namespace

LoadingDriver::LoadingDriver() { loading++; }
LoadingDriver::~LoadingDriver() { loading--; }

int registerExitHandler(void (*function)(void *), void *argument, void *library) {
  std::unique_lock lock(state().mutex);
  bool isDriver = state().isDriver.try_emplace(library, loading > 0).first->second;
  lock.unlock();
  return isDriver ? state().registerWithLibc(runOrPostpone, new Handler{function, argument}, library)
                  : state().registerWithLibc(function, argument, library);
}

void postponeDriverHandlers() {
  std::lock_guard lock(state().mutex);
  state().postponing = true;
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
