#include "core/CommandList.h"

#include "core/Coherence.h"
#include "core/DeviceServices.h"
#include "core/Launch.h"
#include "core/Stream.h"

#include <bit>

namespace chip {

/// The list's runs of launches, recorded for one timeline.
struct CommandList::Replay {
  struct Run {
    size_t first, end;
    std::unique_ptr<backend::Recording> recording;
  };

  Replay(Timeline &timeline, const std::vector<Command> &commands);
  bool suits(Timeline &other) const { return &other == &timeline && epoch == timeline.device().services().epoch(); }

  Timeline &timeline;
  uint32_t epoch;
  /// Recordings hold addresses of kernels and of modules' variables.
  std::set<std::shared_ptr<Function>> functions;
  std::vector<Run> runs;
};

CommandList::Replay::Replay(Timeline &timeline, const std::vector<Command> &commands)
    : timeline(timeline), epoch(timeline.device().services().epoch()) {
  for (size_t index = 0; index < commands.size(); index++) {
    const auto *command = std::get_if<LaunchCommand>(&commands[index]);
    if (!command)
      continue;
    Launch launch(timeline.device(), *command->function, command->config, command->parameters);
    if (!launch.recordable())
      continue;
    if (runs.empty() || runs.back().end != index)
      runs.push_back({index, index, timeline.exclusively([](backend::Queue &queue) { return queue.record(); })});
    launch.record(timeline, *runs.back().recording);
    runs.back().end++;
    functions.insert(command->function);
  }
  std::erase_if(runs, [](const Run &run) { return run.end - run.first < 2; });
  for (Run &run : runs)
    run.recording->close();
}

CommandList::CommandList(std::vector<Command> commands) : commands(std::move(commands)) {}
CommandList::~CommandList() = default;

std::shared_ptr<CommandList::Replay> CommandList::replayFor(Stream &stream) {
  if (!stream.device().traits().replaysRecordings || trace::active || stream.capture())
    return nullptr;
  std::lock_guard lock(mutex);
  // Not for a list that runs once, and then ever more rarely: better variants of its kernels may have appeared.
  if (++submissions > 1 && std::has_single_bit(submissions) &&
      (!replay || !replay->suits(stream.timeline()) || std::countr_zero(submissions) % 3 == 0))
    replay = std::make_shared<Replay>(stream.timeline(), commands);
  return replay && replay->suits(stream.timeline()) ? replay : nullptr;
}

void CommandList::submitTo(Stream &stream) {
  size_t next = 0;
  auto submitUpTo = [&](size_t end) {
    for (; next < end; next++)
      stream.replay(commands[next]);
  };
  if (auto recorded = replayFor(stream)) {
    Retainer retainer(stream.timeline(), recorded);
    for (const auto &run : recorded->runs) {
      submitUpTo(run.first);
      Timeline &timeline = stream.begin();
      auto lease = stream.device().coherence().lend();
      timeline.submit("graph", "recording", [&](backend::Queue &queue) {
        timeline.mailbox.noteLaunch(timeline.end());
        queue.replay(*run.recording);
      });
      next = run.end;
    }
  }
  submitUpTo(commands.size());
}

} // namespace chip
