// Compilations that nobody waits for. Drivers tear themselves down at exit, so none may be inside one by then.
#pragma once

#include "support/ExitOrder.h"

#include <chrono>
#include <functional>
#include <mutex>

namespace chip::jit {

/// Runs tasks in order on one thread. What a task throws is only logged.
void runInBackground(std::function<void()> task);
/// Returns once the tasks so far are done, or `patience` has run out.
void awaitBackground(std::chrono::milliseconds patience);
/// Gives the tasks time to reach the cache, so that the next run need not repeat them. After that it waits only
/// for one that is inside a driver, and no task gets any further.
void stopBackground();
/// For tasks that serve only this run, and should not hold up its end.
bool backgroundIsStopping();

/// To be held around calls of a driver. In a background task it throws once stopBackground() has been called.
class InDriver {
public:
  InDriver();

private:
  LoadingDriver loading;
  std::unique_lock<std::mutex> lock;
};

bool inBackground();

} // namespace chip::jit
