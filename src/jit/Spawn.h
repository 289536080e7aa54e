#pragma once

#include <string>
#include <sys/types.h>
#include <vector>

namespace chip::jit {

/// Starts a program that is not this process's child, so that wait() and SIGCHLD never show it. It has `input` as its
/// standard input and none of this process's other files, except stderr if asked.
pid_t spawnUnrelated(const std::vector<std::string> &command, int input, bool keepStderr);

} // namespace chip::jit
