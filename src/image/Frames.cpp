#include "image/Frames.h"

#include <cerrno>
#include <cstring>
#include <poll.h>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>

namespace chip {
namespace {

struct Header {
  uint64_t kind, size;
};

constexpr uint64_t maxFrameBytes = uint64_t{1} << 33;
/// A helper holds a compiler's memory, and most programs compile only at their start.
constexpr int idleMilliseconds = 60'000;

/// A signal starts the socket's own timeout anew, so under a program's timer that alone would never pass.
bool outlastsTimeout(int socket, std::chrono::steady_clock::time_point start) {
  timeval limit{};
  socklen_t size = sizeof limit;
  getsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &limit, &size);
  return limit.tv_sec && std::chrono::steady_clock::now() - start > std::chrono::seconds(limit.tv_sec);
}

/// Repeats `step`, a send or a receive of what remains after the given count, until `size` bytes have passed.
void transfer(int socket, size_t size, const std::function<ssize_t(size_t)> &step) {
  auto start = std::chrono::steady_clock::now();
  for (size_t done = 0; done < size;) {
    ssize_t count = step(done);
    if (count > 0)
      done += count;
    else if (count == 0)
      throw ProtocolError("the connection was closed");
    else if (errno != EINTR && errno != EAGAIN)
      throw ProtocolError(std::strerror(errno));
    else if (errno == EAGAIN || outlastsTimeout(socket, start))
      throw ProtocolError("no answer came in time");
  }
}

void receive(int socket, void *buffer, size_t size) {
  transfer(socket, size, [&](size_t done) { return recv(socket, static_cast<char *>(buffer) + done, size - done, 0); });
}

bool await(int socket, short events, int milliseconds) {
  pollfd state{socket, events, 0};
  return TEMP_FAILURE_RETRY(poll(&state, 1, milliseconds)) > 0;
}

} // namespace

void sendFrame(int socket, uint8_t kind, ByteView body) {
  Header header{kind, body.size()};
  for (ByteView part : {ByteView(reinterpret_cast<const uint8_t *>(&header), sizeof header), body})
    transfer(socket, part.size(),
             [&](size_t done) { return send(socket, part.data() + done, part.size() - done, MSG_NOSIGNAL); });
}

Frame receiveFrame(int socket) {
  Header header;
  receive(socket, &header, sizeof header);
  if (header.kind > UINT8_MAX || header.size > maxFrameBytes)
    throw ProtocolError("a message is malformed");
  Frame frame{static_cast<uint8_t>(header.kind), Bytes(header.size)};
  receive(socket, frame.body.data(), frame.body.size());
  return frame;
}

bool greetHelper(int socket) try {
  sendFrame(socket, 0, {});
  return receiveFrame(socket).body.empty();
} catch (const ProtocolError &) {
  return false;
}

void serveRequests(int socket, const std::function<void()> &answer) {
  // Not exit(): a compiler may be running, and drivers' exit handlers take time.
  std::thread([socket] { await(socket, POLLRDHUP, -1), _exit(0); }).detach();
  try {
    while (await(socket, POLLIN, idleMilliseconds)) {
      receiveFrame(socket);
      sendFrame(socket, 0, {});
      answer();
    }
  } catch (const ProtocolError &) {
    _exit(1);
  }
  _exit(0);
}

} // namespace chip
