// Drivers load after the program's static objects exist, so exit() would tear them down before those objects'
// destructors, which may still call the runtime. Their exit handlers are therefore put off. That needs our __cxa_atexit
// to come before the C library's, as it does where the program itself links this library.
#pragma once

namespace chip {

/// A library is part of a driver if it registers its first exit handler on a thread where one of these lives.
class LoadingDriver {
public:
  LoadingDriver();
  LoadingDriver(const LoadingDriver &) = delete;
  ~LoadingDriver();
};

/// Set in the thread that shuts the drivers down, until it has been told that this was too early for it.
inline thread_local bool warnsOfShutDown = false;

/// Does what __cxa_atexit does.
int registerExitHandler(void (*function)(void *), void *argument, void *library);

/// Calls `handler` just before the exit handlers that drivers have registered so far, whether or not they are put off.
void beforeDriversExit(void (*handler)(void *));

/// Those that exit() has come to.
void runPostponedHandlers();

} // namespace chip
