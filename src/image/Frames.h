// How the runtime and its helper processes talk, over a stream socket that is the helper's standard input.
#pragma once

#include "image/Bytes.h"

#include <functional>
#include <stdexcept>

namespace chip {

/// The other side has gone, timed out, or sent something that cannot be read.
struct ProtocolError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Frame {
  uint8_t kind;
  Bytes body;
};

// These block for as long as the socket's own timeouts allow, and raise no SIGPIPE. After a ProtocolError the socket is
// useless.
void sendFrame(int socket, uint8_t kind, ByteView body);
Frame receiveFrame(int socket);

/// Comes before each request. A helper that has answered waits for that request, so its end is then the request's
/// fault.
bool greetHelper(int socket);

/// Calls `answer` for each request, and ends the process after a minute without one or when the runtime hangs up, even
/// within an answer.
[[noreturn]] void serveRequests(int socket, const std::function<void()> &answer);

} // namespace chip
