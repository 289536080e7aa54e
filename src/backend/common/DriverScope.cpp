#include "backend/common/DriverScope.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <dlfcn.h>
#include <mutex>
#include <pthread.h>
#include <string_view>

namespace chip::backend {
namespace {

/// Block mode keeps the private memory of a whole block on one worker's stack. Untouched pages cost nothing.
constexpr size_t workerStackBytes = size_t{64} << 20;

/// Returns the size that it replaces.
size_t setDefaultStack(size_t bytes, bool onlyRaise) {
  pthread_attr_t attributes;
  size_t previous = 0;
  pthread_getattr_default_np(&attributes);
  pthread_attr_getstacksize(&attributes, &previous);
  pthread_attr_setstacksize(&attributes, onlyRaise ? std::max(bytes, previous) : bytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
  return previous;
}

/// Tells a handler of a CPU driver's from one that another thread of the program has just installed.
bool belongsToDriver(const struct sigaction &action) {
  Dl_info library;
  if (!dladdr(reinterpret_cast<void *>(action.sa_handler), &library))
    return false;
  std::string_view path = library.dli_fname;
  // PoCL's own handler steps over integer divisions by zero, which our kernels never make.
  return std::ranges::any_of(std::array{"libLLVM", "libintelocl", "libpocl"},
                             [&](const char *name) { return path.find(name) != path.npos; });
}

/// What is saved for the whole process, from the first scope's start to the last one's end.
struct {
  std::mutex mutex;
  unsigned scopes = 0;
  size_t stackBytes = 0;
  std::array<struct sigaction, 32> actions{};
} process;

} // namespace

DriverScope::DriverScope() {
  std::fegetenv(&floatingPoint);
  std::fesetenv(FE_DFL_ENV);
  std::lock_guard lock(process.mutex);
  if (process.scopes++ > 0)
    return;
  process.stackBytes = setDefaultStack(workerStackBytes, true);
  for (size_t number = 1; number < process.actions.size(); ++number)
    sigaction(number, nullptr, &process.actions[number]);
}

DriverScope::~DriverScope() {
  std::fesetenv(&floatingPoint);
  std::lock_guard lock(process.mutex);
  if (--process.scopes > 0)
    return;
  setDefaultStack(process.stackBytes, false);
  for (size_t number = 1; number < process.actions.size(); ++number) {
    struct sigaction current{};
    sigaction(number, nullptr, &current);
    if (current.sa_handler != process.actions[number].sa_handler && belongsToDriver(current))
      sigaction(number, &process.actions[number], nullptr);
  }
}

} // namespace chip::backend
