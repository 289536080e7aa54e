// Commands that are submitted together many times, as a graph's are.
#pragma once

#include "core/Command.h"

namespace chip {

class Stream;

class CommandList {
public:
  explicit CommandList(std::vector<Command> commands);
  ~CommandList();

  /// Has the effect of submitting each command in turn, through the driver's recordings where they are faster.
  /// The list may be destroyed while they run.
  void submitTo(Stream &stream);

private:
  struct Replay;
  std::shared_ptr<Replay> replayFor(Stream &stream);

  std::vector<Command> commands;
  std::mutex mutex;
  std::shared_ptr<Replay> replay;
  uint64_t submissions = 0;
};

} // namespace chip
