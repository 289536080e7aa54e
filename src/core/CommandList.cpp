#include "core/CommandList.h"

#include "core/ChildLaunches.h"
#include "core/Coherence.h"
#include "core/DeviceServices.h"
#include "core/Sequence.h"
#include "core/Stream.h"
#include "support/Options.h"

#include <bit>

namespace chip {

/// A list must have made this many launches to be worth a kernel of its own.
constexpr size_t launchesPerCompile = 256;

/// What a launch's variant and arguments depend on, beside its command.
using Circumstances = std::tuple<uint32_t, bool, size_t>;

static Circumstances circumstancesOf(Device &device) {
  return {device.services().epoch(), allocationsAreSmall(), device.limit(Limit::StackBytes)};
}

/// The list's runs of launches, recorded for one timeline.
struct CommandList::Replay {
  struct Run {
    size_t first, end;
    /// One of these is set.
    std::unique_ptr<backend::Recording> recording;
    std::unique_ptr<Sequence> sequence;
  };

  Replay(Timeline &timeline, const std::vector<Command> &commands);
  void add(size_t index, const LaunchCommand &command);
  bool suits(Timeline &other) const { return &other == &timeline && assumed == circumstancesOf(timeline.device()); }

  Timeline &timeline;
  Circumstances assumed;
  /// Recordings hold addresses of kernels and of modules' variables.
  std::set<std::shared_ptr<Function>> functions;
  std::vector<Run> runs;
};

CommandList::Replay::Replay(Timeline &timeline, const std::vector<Command> &commands)
    : timeline(timeline), assumed(circumstancesOf(timeline.device())) {
  for (size_t index = 0; index < commands.size(); index++) {
    if (const auto *command = std::get_if<LaunchCommand>(&commands[index]);
        command && !launchesKernels(*command->function))
      add(index, *command);
  }
  std::erase_if(runs, [](const Run &run) { return run.end - run.first < 2; });
  for (Run &run : runs)
    run.sequence ? run.sequence->close() : run.recording->close();
}

void CommandList::Replay::add(size_t index, const LaunchCommand &command) {
  Launch launch(timeline.device(), *command.function, command.config, command.parameters);
  bool continues = !runs.empty() && runs.back().end == index;
  if (timeline.device().traits().replaysRecordings) {
    if (!launch.recordable())
      return;
    if (!continues)
      runs.push_back({index, index, timeline.exclusively([](backend::Queue &queue) { return queue.record(); })});
    runs.back().recording->launch(launch.boundTo(timeline));
  } else if (!Sequence::takes(launch, command.config)) {
    return;
  } else if (!continues || !runs.back().sequence->add(launch, *command.function)) {
    runs.push_back({index, index, nullptr, std::make_unique<Sequence>(timeline)});
    runs.back().sequence->add(launch, *command.function);
  }
  runs.back().end++;
  functions.insert(command.function);
}

CommandList::CommandList(std::vector<Command> commands) : commands(std::move(commands)) {}
CommandList::~CommandList() = default;

std::shared_ptr<CommandList::Replay> CommandList::replayFor(Stream &stream) {
  const DeviceTraits &traits = stream.device().traits();
  bool joinsKernels = traits.capabilities.mode == ExecutionMode::Block && !options().disabled(Feature::CommandBuffers);
  if (!(traits.replaysRecordings || joinsKernels) || trace::active || stream.capture())
    return nullptr;
  std::lock_guard lock(mutex);
  submissions++;
  // Not for a list that runs once, and then ever more rarely: better variants of its kernels may have appeared.
  bool worthwhile =
      submissions > 1 && (traits.replaysRecordings || submissions * commands.size() >= launchesPerCompile);
  if (worthwhile && std::has_single_bit(submissions) &&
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
      if (run.sequence && !run.sequence->ready())
        continue;
      submitUpTo(run.first);
      Timeline &timeline = stream.begin();
      auto lease = stream.device().coherence().lend();
      timeline.submit("graph", "recording", [&](backend::Queue &queue) {
        timeline.mailbox.noteLaunch(timeline.end());
        run.sequence ? run.sequence->submit(queue) : queue.replay(*run.recording);
      });
      next = run.end;
    }
  }
  submitUpTo(commands.size());
}

} // namespace chip
