#include "jit/Client.h"

#include "jit/Spawn.h"
#include "support/Error.h"
#include "support/Options.h"
#include "support/Paths.h"

#include <csignal>
#include <cstring>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>

namespace chip::jit {

Client::Client(std::vector<std::string> command, std::chrono::seconds timeout)
    : command(std::move(command)), timeout(timeout) {}

Client &Client::shared() {
  static Client *client = [] {
    auto *made =
        new Client({privateFolder() + "/chip-jit", "--serve"}, std::chrono::seconds(options().jitTimeoutSeconds));
    // A forked child must not keep the helper alive.
    static FileDescriptor *inherited = &made->socket;
    pthread_atfork(nullptr, nullptr, [] { *inherited = FileDescriptor(); });
    return made;
  }();
  return *client;
}

void Client::start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    fail(Status::OperatingSystem, "cannot connect to the JIT: ", std::strerror(errno));
  FileDescriptor ours(ends[0]), theirs(ends[1]);
  timeval limit{timeout.count(), 0};
  for (int direction : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(ours.get(), SOL_SOCKET, direction, &limit, sizeof limit);
  helper = spawnUnrelated(command, theirs.get(), log::enabled(log::Level::Debug));
  socket = std::move(ours);
  log::debug("started ", command[0], " as process ", helper);
}

bool Client::helperAlive() const {
  pollfd state{socket.get(), POLLRDHUP, 0};
  return socket && poll(&state, 1, 0) <= 0;
}

JitReply Client::compile(const JitKey &key, ByteView fatBinary) {
  std::lock_guard lock(mutex);
  if (!helperAlive())
    start();
  try {
    return requestKernel(socket.get(), key, fatBinary);
  } catch (const ProtocolError &error) {
    // While its end of the socket is open, the process id is still the helper's.
    bool stuck = helperAlive();
    if (stuck)
      kill(helper, SIGKILL);
    socket = FileDescriptor();
    return {JitReply::Failed, stuck ? concat("the JIT gave no usable answer within CHIP_JIT_TIMEOUT (", timeout.count(),
                                             " s): ", error.what())
                                    : "the JIT crashed; CHIP_LOGLEVEL=debug shows its last words"};
  }
}

} // namespace chip::jit
