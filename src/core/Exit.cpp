#include "core/Exit.h"

#include "core/Runtime.h"
#include "jit/Background.h"
#include "support/DriverState.h"
#include "support/ExitOrder.h"
#include "support/Trace.h"

#include <sys/syscall.h>
#include <unistd.h>

namespace chip {
namespace {

std::atomic<bool> hasBegunToExit{false};

void drainForExit() {
  hasBegunToExit = true;
  if (Runtime *runtime = Runtime::ifStarted(); runtime && driverState == DriverState::Usable) {
    jit::stopBackground();
    for (const auto &device : runtime->devices())
      device->drain();
  }
  trace::flush();
}

void noteDriversExit(void *) {
  drainForExit();
  if (driverState == DriverState::Usable)
    driverState = DriverState::ShutDown;
  warnsOfShutDown = true;
}

/// exit() destroys its thread's objects before any static one, and so before drivers tear themselves down.
[[gnu::constructor]] void watchMainThread() {
  struct Watch {
    ~Watch() { drainForExit(); }
  };
  if (syscall(SYS_gettid) == getpid())
    thread_local Watch watch;
}

/// For work that static destructors queued.
[[gnu::constructor]] void drainAtUnload() {
  std::atexit([] {
    drainForExit();
    runPostponedHandlers();
  });
}

} // namespace

void prepareForExit() {
  beforeDriversExit(noteDriversExit);
  // For an exit from another thread than the main one.
  std::atexit(drainForExit);
}

bool Runtime::exiting() { return hasBegunToExit; }

} // namespace chip
