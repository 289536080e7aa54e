#include "jit/Background.h"

#include "support/DriverState.h"
#include "support/Error.h"
#include "support/Log.h"
#include "support/Options.h"
#include "support/Worker.h"

#include <atomic>
#include <future>

namespace chip::jit {
namespace {

/// For all tasks, and then for the one under way: cut short, it would take a core from every later run too.
constexpr std::chrono::seconds patienceAtExit(2), patienceWithLastTask(20);

std::mutex driverMutex;
std::atomic<bool> started{false}, stopping{false}, skipsTasks{false}, stopped{false};
thread_local bool runningTask = false;

Worker &worker() {
  static auto *worker = new Worker;
  return *worker;
}

} // namespace

void runInBackground(std::function<void()> task) {
  started = true;
  worker().post([task = std::move(task)] {
    runningTask = true;
    try {
      if (!skipsTasks)
        task();
    } catch (...) {
      log::debug("in the background: ", currentError().what());
    }
  });
}

void awaitBackground(std::chrono::milliseconds patience) {
  auto reached = std::make_shared<std::promise<void>>();
  worker().post([reached] { reached->set_value(); });
  reached->get_future().wait_for(patience);
}

void stopBackground() {
  stopping = true;
  if (started && !stopped && !options().cacheFolder.empty()) {
    awaitBackground(patienceAtExit);
    skipsTasks = true;
    awaitBackground(patienceWithLastTask);
  }
  skipsTasks = stopped = true;
  std::lock_guard lock(driverMutex);
}

bool backgroundIsStopping() { return stopping; }

InDriver::InDriver() {
  requireDrivers();
  if (!runningTask)
    return;
  lock = std::unique_lock(driverMutex);
  require(!stopped, "the program is ending", Status::IllegalState);
}

bool inBackground() { return runningTask; }

} // namespace chip::jit
