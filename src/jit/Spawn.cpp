#include "jit/Spawn.h"

#include "support/Error.h"
#include "support/Options.h"

#include <csignal>
#include <cstdint>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/// clone() under the name that sanitizers leave alone: they take it for a fork.
extern "C" int __clone(int (*function)(void *), void *stack, int flags, void *argument, ...);

namespace chip::jit {
namespace {

constexpr size_t stackBytes = 64 << 10;
constexpr long closeRangeCall = 436;

struct Plan {
  char *const *arguments;
  int input;
  bool keepStderr;
  long openFileLimit;
  char *stack;
  pid_t started = -1;
  int error = 0;
};

// These two share the memory of the suspended caller, so they make system calls and nothing else.
[[clang::disable_sanitizer_instrumentation]] int execute(void *argument) {
  auto &plan = *static_cast<Plan *>(argument);
  syscall(SYS_setpgid, 0, 0);
  syscall(SYS_dup3, plan.input, STDIN_FILENO, 0);
  syscall(SYS_fcntl, STDIN_FILENO, F_SETFD, 0);
  long nothing = syscall(SYS_openat, AT_FDCWD, "/dev/null", O_WRONLY);
  syscall(SYS_dup3, nothing, STDOUT_FILENO, 0);
  if (!plan.keepStderr)
    syscall(SYS_dup3, nothing, STDERR_FILENO, 0);
  if (syscall(closeRangeCall, 3, ~0u, 0) != 0)
    for (long file = 3; file < plan.openFileLimit; file++)
      syscall(SYS_close, file);
  // In a process group of its own it gets none of the signals that are meant for the program.
  uint64_t noSignals = 0;
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &noSignals, nullptr, sizeof noSignals);
  syscall(SYS_execve, plan.arguments[0], plan.arguments, environ);
  plan.error = errno;
  return 127;
}

[[clang::disable_sanitizer_instrumentation]] int startAndLeave(void *argument) {
  auto &plan = *static_cast<Plan *>(argument);
  plan.started = __clone(execute, plan.stack, CLONE_VM | CLONE_VFORK | SIGCHLD, &plan);
  if (plan.started < 0)
    plan.error = errno;
  return 0;
}

pid_t spawn(const std::vector<std::string> &command, int input, bool keepStderr) {
  std::vector<char *> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); i++)
    arguments[i] = const_cast<char *>(command[i].c_str());
  std::vector<char> stacks(2 * stackBytes);
  Plan plan{arguments.data(), input, keepStderr, std::min(sysconf(_SC_OPEN_MAX), 1L << 16), &stacks[stackBytes]};

  sigset_t all, saved;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &saved);
  // A child with no exit signal is hidden from ordinary waits, but only until it executes a program: hence two steps.
  pid_t middle = __clone(startAndLeave, stacks.data() + stacks.size(), CLONE_VM | CLONE_VFORK, &plan);
  if (middle < 0)
    plan.error = errno;
  else
    waitpid(middle, nullptr, __WCLONE);
  pthread_sigmask(SIG_SETMASK, &saved, nullptr);

  if (plan.error)
    fail(Status::OperatingSystem, "cannot start ", command[0], ": ", std::strerror(plan.error));
  return plan.started;
}

} // namespace

Process spawnUnrelated(const std::vector<std::string> &command) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    fail(Status::OperatingSystem, "cannot connect to ", command[0], ": ", std::strerror(errno));
  FileDescriptor ours = FileDescriptor::apartFromStdio(ends[0]), theirs = FileDescriptor::apartFromStdio(ends[1]);
  timeval limit{static_cast<time_t>(options().jitTimeoutSeconds), 0};
  for (int direction : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(ours.get(), SOL_SOCKET, direction, &limit, sizeof limit);
  pid_t id = spawn(command, theirs.get(), log::enabled(log::Level::Debug));
  log::debug("started ", command[0], " as process ", id);
  return {std::move(ours), id};
}

bool Process::killIfAlive() const {
  // While its end of the socket is open, the id is still this process's.
  pollfd state{socket.get(), POLLRDHUP, 0};
  return socket && TEMP_FAILURE_RETRY(poll(&state, 1, 0)) == 0 && kill(id, SIGKILL) == 0;
}

} // namespace chip::jit
