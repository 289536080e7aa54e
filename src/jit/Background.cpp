#include "jit/Background.h"

#include "support/Error.h"
#include "support/Log.h"
#include "support/Worker.h"

#include <atomic>

namespace chip::jit {
namespace {

std::mutex driverMutex;
std::atomic<bool> stopped{false};
thread_local bool runningTask = false;

} // namespace

void runInBackground(std::function<void()> task) {
  static auto *worker = new Worker;
  worker->post([task = std::move(task)] {
    runningTask = true;
    try {
      if (!stopped)
        task();
    } catch (...) {
      log::debug("in the background: ", currentError().what());
    }
  });
}

void stopBackground() {
  stopped = true;
  std::lock_guard lock(driverMutex);
}

InDriver::InDriver() {
  if (!runningTask)
    return;
  lock = std::unique_lock(driverMutex);
  require(!stopped, "the program is ending", Status::IllegalState);
}

bool inBackground() { return runningTask; }

} // namespace chip::jit
