// The runtime's end of the conversation with chip-jit.
#pragma once

#include "image/JitProtocol.h"
#include "support/FileDescriptor.h"

#include <chrono>
#include <mutex>

namespace chip::jit {

/// Starts the helper at the first request, and again after it has died. The helper ends when its socket closes.
class Client {
public:
  Client(std::vector<std::string> command, std::chrono::seconds timeout);
  /// The process's one client.
  static Client &shared();

  /// A crash or a hang of the helper is a Failed reply.
  JitReply compile(const JitKey &key, ByteView fatBinary);

private:
  void start();
  bool helperAlive() const;

  std::vector<std::string> command;
  std::chrono::seconds timeout;
  std::mutex mutex;
  FileDescriptor socket;
  pid_t helper = -1;
};

} // namespace chip::jit
