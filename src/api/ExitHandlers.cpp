// The one export that is not part of an API: see support/ExitOrder.h.
#include "api/Api.h"
#include "support/ExitOrder.h"

extern "C" CHIP_EXPORT __attribute__((disable_sanitizer_instrumentation)) int
__cxa_atexit(void (*function)(void *), void *argument, void *library) noexcept {
  return chip::registerExitHandler(function, argument, library);
}
