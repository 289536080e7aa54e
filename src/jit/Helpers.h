// Compilers run in processes of their own, so that a crash or a hang in one is an error of one kernel.
#pragma once

#include "jit/Spawn.h"

#include <array>
#include <condition_variable>
#include <functional>
#include <mutex>

namespace chip::jit {

/// The processes of one command, which serves requests as image/Frames.h describes. Thread-safe.
class Helpers {
public:
  /// Never destroyed. A helper ends when its socket closes.
  static Helpers &of(const std::vector<std::string> &command);

  /// Lets a helper start up ahead of the first request.
  void prepare();
  /// Calls `exchange` with the socket of a helper. Throws OperatingSystem if none can start, and NoBinaryForGpu, with
  /// `name` in the message, if it crashes or hangs.
  void ask(const char *name, const std::function<void(int socket)> &exchange);

private:
  struct Slot {
    Process process;
    bool busy = false;
  };

  explicit Helpers(std::vector<std::string> command) : command(std::move(command)) {}
  Slot &take();
  void giveBack(Slot &slot);
  void greet(Slot &slot) const;

  const std::vector<std::string> command;
  std::mutex mutex;
  std::condition_variable freed;
  std::array<Slot, 4> slots;
};

} // namespace chip::jit
