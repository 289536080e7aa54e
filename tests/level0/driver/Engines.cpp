// Runs commands as late, and as far out of order, as is allowed: the newest one that may start goes first, and none
// starts until the host waits or a millisecond has passed.
#include "Driver.h"

#include <algorithm>
#include <map>
#include <thread>

namespace chip::backend::level0 {
namespace {

using namespace std::chrono_literals;
using Time = std::chrono::steady_clock;

bool isWaiting(const Command &command) {
  return std::ranges::any_of(command.waits, [](ze_event *event) { return !event->signalled; });
}

class Scheduler {
public:
  // Kernels have a thread of their own, so that a copy can end a kernel that polls.
  Scheduler() {
    for (bool kernels : {true, false})
      std::thread([=, this] { serve(kernels); }).detach();
  }

  void submit(ze_command_list &list, Command command) {
    demand(std::ranges::none_of(command.uses, &Object::destroyed), "a command refers to a destroyed object");
    if (command.signal) {
      demand(!command.signal->signalled && !command.signal->signalPending,
             "an event must be reset before its next use");
      command.signal->signalPending = true;
    }
    command.uses.push_back(list.shared_from_this());
    for (const auto &object : command.uses)
      ++object->pendingUses;
    command.serial = ++lastSerial;
    auto &queued = list.commands.emplace_back(std::make_shared<Command>(std::move(command)));
    if (!queued->waits.empty())
      waiting[engineOf(list)].push_back(queued);
    if (busyLists.empty()) {
      start = Time::now() + 1ms;
      workChanged.notify_all();
    } else if (Time::now() >= start) {
      workChanged.notify_all();
    }
    busyLists.insert(&list);
  }

  bool await(uint64_t timeout, const std::function<bool()> &done) {
    if (done() || timeout == 0)
      return done();
    start = {};
    workChanged.notify_all();
    return progress.wait_for(driverMutex(), std::chrono::nanoseconds(std::min<uint64_t>(timeout, INT64_MAX / 2)), done);
  }

private:
  using Engine = std::pair<ze_device *, uint32_t>;
  static Engine engineOf(const ze_command_list &list) { return {list.device, list.group}; }

  /// Lists share their engine, where a wait holds up everything that was submitted after it.
  uint64_t firstWait(Engine engine) {
    auto &commands = waiting[engine];
    while (!commands.empty() && !isWaiting(*commands.front()))
      commands.pop_front();
    return commands.empty() ? UINT64_MAX : commands.front()->serial;
  }

  std::pair<ze_command_list *, std::shared_ptr<Command>> choose(bool kernels) {
    std::pair<ze_command_list *, std::shared_ptr<Command>> chosen;
    for (ze_command_list *list : busyLists) {
      uint64_t limit = firstWait(engineOf(*list));
      for (const auto &command : list->commands) {
        if (command->serial >= limit || (command->order == Command::Barrier && command != list->commands.front()))
          break;
        if (!command->running && (kernels || !command->isKernel) &&
            (!chosen.second || command->serial > chosen.second->serial))
          chosen = {list, command};
        if (command->order != Command::Free)
          break;
      }
    }
    return chosen;
  }

  void run(Command &command) {
    command.running = true;
    if (!command.work)
      return;
    ++working;
    openDeviceMemory(true);
    try {
      Unlocked unlocked;
      command.work();
    } catch (const std::exception &error) {
      report(std::string("a command failed: ") + error.what());
    }
    --working;
  }

  void finish(ze_command_list &list, const std::shared_ptr<Command> &command) {
    list.commands.erase(std::ranges::find(list.commands, command));
    if (list.commands.empty())
      busyLists.erase(&list);
    for (const auto &object : command->uses)
      --object->pendingUses;
    // Its events may now be reset.
    command->waits.clear();
    if (command->signal) {
      command->signal->signalled = true;
      command->signal->signalPending = false;
    }
    if (command->signal || list.commands.empty()) {
      if (working == 0)
        openDeviceMemory(false);
      progress.notify_all();
    }
  }

  [[noreturn]] void serve(bool kernels) {
    driverMutex().lock();
    while (true) {
      if (Time::now() < start) {
        workChanged.wait_until(driverMutex(), Time::time_point(start));
      } else if (auto [list, command] = choose(kernels); command) {
        run(*command);
        finish(*list, command);
        if (!kernels || busyLists.size() > 1)
          workChanged.notify_all();
      } else {
        workChanged.wait(driverMutex());
      }
    }
  }

  std::set<ze_command_list *> busyLists;
  std::map<Engine, std::deque<std::shared_ptr<Command>>> waiting;
  std::condition_variable_any workChanged, progress;
  Time::time_point start;
  uint64_t lastSerial = 0;
  unsigned working = 0;
};

Scheduler &scheduler() {
  static auto *instance = new Scheduler;
  return *instance;
}

} // namespace

void submit(ze_command_list &list, Command command) { scheduler().submit(list, std::move(command)); }

ze_result_t await(uint64_t timeout, const std::function<bool()> &done) {
  return scheduler().await(timeout, done) ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

} // namespace chip::backend::level0
