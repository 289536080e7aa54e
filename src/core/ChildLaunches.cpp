#include "core/ChildLaunches.h"

#include "core/Launch.h"
#include "core/Steering.h"
#include "image/LaunchQueue.h"
#include "support/Log.h"

#include <algorithm>
#include <cstring>

namespace chip {
namespace {

using abi::LaunchQueue;
using abi::QueuedWork;

constexpr size_t queueBytes =
    sizeof(LaunchQueue) + LaunchQueue::capacity + sizeof(QueuedWork) + abi::maxParameterBytes + 16;

/// Kernels may have overwritten the queue.
void requireSound(bool sound) { require(sound, "the queue of kernels' launches is damaged", Status::LaunchFailure); }

template <class T> T readAs(ByteView bytes) {
  T value;
  requireSound(bytes.size() >= sizeof value);
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

Command commandOf(Module &module, const QueuedWork &work, ByteView payload) {
  if (work.kernel == QueuedWork::Copy || work.kernel == QueuedWork::Fill) {
    auto [to, from, bytes] = readAs<abi::QueuedTransfer>(payload);
    if (work.kernel == QueuedWork::Fill)
      return FillCommand{reinterpret_cast<void *>(to), from, 1, {bytes}};
    return CopyCommand{reinterpret_cast<void *>(to), reinterpret_cast<void *>(from), {bytes}};
  }
  requireSound(work.kernel < module.manifest().kernels.size());
  auto size = [](const uint32_t *axes) { return Dim3{axes[0], axes[1], axes[2]}; };
  // The pointer owns nothing: a module waits for its devices before it goes.
  return LaunchCommand{{std::shared_ptr<Function>(), module.findFunction(module.manifest().kernels[work.kernel].name)},
                       {size(work.grid), size(work.block), work.dynamicSharedBytes},
                       {payload.begin(), payload.end()}};
}

/// One launch from the host, and its descendants.
class Family {
public:
  Family(Stream &own, Module &module)
      : own(own), device(own.device()), module(module), queue(device, MemoryType::Device, queueBytes) {
    auto variable = module.findVariable(device, abi::launchQueueVariable);
    uint64_t address = queue.address();
    require(variable && variable->bytes == sizeof address, "the module has no queue for launches",
            Status::InvalidImage);
    device.copyNow(variable->address, &address, sizeof address);
    device.zeroNow(queue.data(), sizeof(LaunchQueue));
  }

  /// Depth first, so that each piece of work follows the descendants of those before it.
  void run(const LaunchCommand &first) {
    for (pending.emplace_back(first); !pending.empty();) {
      Command next = std::move(pending.back());
      pending.pop_back();
      const auto *launch = std::get_if<LaunchCommand>(&next);
      if (!launch) {
        own.replay(next);
        continue;
      }
      Launch(device, *launch->function, launch->config, launch->parameters).submit(own.begin());
      if (launchesKernels(*launch->function))
        adoptChildren();
    }
    settle(own);
  }

private:
  Bytes takeRecords() {
    settle(own);
    LaunchQueue state;
    device.copyNow(&state, queue.data(), sizeof state);
    if (state.usedBytes > LaunchQueue::capacity)
      fail(Status::LaunchFailure, "a kernel's launches take more than ", LaunchQueue::capacity, " bytes");
    Bytes records(state.usedBytes);
    if (!records.empty()) {
      device.copyNow(records.data(), queue.data() + sizeof state, records.size());
      device.zeroNow(queue.data(), sizeof state);
    }
    return records;
  }

  /// As in CUDA, invalid work is left out and the rest goes on.
  bool isValid(const Command &command) const {
    try {
      validate(device, command);
      return true;
    } catch (const Error &error) {
      if (error.status == Status::NotSupported)
        throw;
      log::warning("work that a kernel started is left out: ", error.what());
      return false;
    }
  }

  void adoptChildren() {
    Bytes records = takeRecords();
    std::vector<Command> children, tails;
    for (ByteView rest = records; !rest.empty();) {
      auto work = readAs<QueuedWork>(rest);
      requireSound(work.bytes >= sizeof work && work.bytes <= rest.size());
      if (Command child = commandOf(module, work, rest.first(work.bytes).subspan(sizeof work)); isValid(child))
        (work.isTail ? tails : children).push_back(std::move(child));
      rest = rest.subspan(work.bytes);
    }
    for (std::vector<Command> *group : {&tails, &children})
      std::move(group->rbegin(), group->rend(), std::back_inserter(pending));
  }

  Stream &own;
  Device &device;
  Module &module;
  Buffer queue;
  /// The next is last.
  std::vector<Command> pending;
};

} // namespace

bool isListedAsLauncher(const Function &function) {
  return std::ranges::any_of(function.module().manifest().variables, [&](const VariableInfo &variable) {
    std::string_view name = variable.name, kernel = function.info().name;
    return name.starts_with(kernel) && name.substr(kernel.size()) == abi::launcherSuffix;
  });
}

void launchWithChildren(Stream &stream, Function &function, const LaunchConfig &config, ByteView parameters) {
  // This reports what a launch would, and ties the module to the device.
  Launch checked(stream.device(), function, config, parameters);
  LaunchCommand first{{std::shared_ptr<Function>(), &function}, config, {parameters.begin(), parameters.end()}};
  steer(stream, [first = std::move(first)](Stream &own) {
    // A module has one queue's address on each device.
    static std::array<std::mutex, maxDevices> turns;
    std::lock_guard lock(turns[own.device().index()]);
    Family(own, first.function->module()).run(first);
  });
}

} // namespace chip
