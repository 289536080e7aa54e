#include "support/DriverState.h"

#include "support/Error.h"
#include "support/ExitOrder.h"
#include "support/Log.h"

#include <utility>

namespace chip {

std::atomic<DriverState> driverState{DriverState::Usable};

void refuseDriverCall() {
  if (driverState == DriverState::Forked)
    fail(Status::NotInitialized, "a child of fork cannot use devices, because its parent had begun to");
  constexpr const char *message = "the drivers have shut down, so a static destructor cannot give them work; they last "
                                  "longer if the program itself links libCHIP.so";
  // Destructors seldom read a call's code. Other threads are about to end anyway.
  if (std::exchange(warnsOfShutDown, false))
    log::error(message);
  fail(Status::Deinitialized, message);
}

} // namespace chip
