// Drivers load after the program's static objects exist, so exit() would tear them down before those objects'
// destructors, which may still call the runtime. Their exit handlers are therefore put off.
#pragma once

namespace chip {

/// A library is part of a driver if it registers its first exit handler on a thread where one of these lives.
class LoadingDriver {
public:
  LoadingDriver();
  LoadingDriver(const LoadingDriver &) = delete;
  ~LoadingDriver();
};

/// Does what __cxa_atexit does.
int registerExitHandler(void (*function)(void *), void *argument, void *library);

/// From now on drivers' handlers wait for runPostponedHandlers().
void postponeDriverHandlers();
void runPostponedHandlers();

} // namespace chip
