#pragma once

#include "support/FileDescriptor.h"

#include <string>
#include <vector>

namespace chip::jit {

struct Process {
  /// Leads to its standard input. Each call on it gives up after CHIP_JIT_TIMEOUT.
  FileDescriptor socket;
  pid_t id = -1;

  /// Returns false if it had ended already.
  bool killIfAlive() const;
};

/// Starts a program that is not this process's child, so that wait() and SIGCHLD never show it. It has none of this
/// process's files, except stderr under CHIP_LOGLEVEL=debug.
Process spawnUnrelated(const std::vector<std::string> &command);

} // namespace chip::jit
