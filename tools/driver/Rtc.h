// The compiler's side of hipRTC and NVRTC.
#pragma once

#include "Request.h"

namespace chip::driver {

/// Answers the one request on the standard input, which is a socket.
void serveRtc();

/// Parses the headers that every run-time compilation starts with, once, into lib/chip.
void precompileRtcHeaders();

} // namespace chip::driver
