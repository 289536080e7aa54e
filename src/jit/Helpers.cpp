#include "jit/Helpers.h"

#include "image/Frames.h"
#include "support/Error.h"
#include "support/Options.h"

#include <algorithm>
#include <map>
#include <memory>
#include <pthread.h>
#include <thread>

namespace chip::jit {

/// Another helper can take this long to start, so a request first waits for one that is at work.
constexpr std::chrono::seconds patience(1);

Helpers &Helpers::of(const std::vector<std::string> &command) {
  static std::mutex mutex;
  static auto *all = new std::map<std::vector<std::string>, Helpers *>;
  // A forked child must not keep helpers alive.
  auto closeAll = [] {
    for (const auto &entry : *all)
      for (Slot &slot : entry.second->slots)
        slot.process = {};
    mutex.unlock();
  };
  [[maybe_unused]] static int registered = pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, closeAll);
  std::lock_guard lock(mutex);
  auto found = all->find(command);
  return *(found != all->end() ? found : all->emplace(command, new Helpers(command)).first)->second;
}

void Helpers::prepare() {
  std::lock_guard lock(mutex);
  if (Slot &first = slots[0]; !first.busy && !first.process.socket)
    first.process = spawnUnrelated(command);
}

Helpers::Slot &Helpers::take() {
  auto isStarted = [](const Slot &slot) { return !slot.busy && slot.process.socket; };
  std::unique_lock lock(mutex);
  freed.wait_for(lock, patience,
                 [&] { return std::ranges::any_of(slots, isStarted) || std::ranges::none_of(slots, &Slot::busy); });
  size_t most = std::clamp<size_t>(std::thread::hardware_concurrency(), 2, slots.size());
  freed.wait(lock, [&] { return std::cmp_less(std::ranges::count(slots, true, &Slot::busy), most); });
  Slot *slot = std::ranges::find_if(slots, isStarted);
  if (slot == slots.end())
    slot = std::ranges::find(slots, false, &Slot::busy);
  slot->busy = true;
  return *slot;
}

void Helpers::giveBack(Slot &slot) {
  std::lock_guard lock(mutex);
  slot.busy = false;
  freed.notify_all();
}

void Helpers::greet(Slot &slot) const {
  auto answers = [&] {
    if (slot.process.socket && greetHelper(slot.process.socket.get()))
      return true;
    std::exchange(slot.process, {}).killIfAlive();
    return false;
  };
  if (answers())
    return;
  slot.process = spawnUnrelated(command);
  if (!answers())
    fail(Status::OperatingSystem, command[0], " did not start; CHIP_LOGLEVEL=debug shows its last words");
}

void Helpers::ask(const char *name, const std::function<void(int socket)> &exchange) {
  auto release = [this](Slot *slot) { giveBack(*slot); };
  std::unique_ptr<Slot, decltype(release)> slot(&take(), release);
  greet(*slot);
  try {
    exchange(slot->process.socket.get());
  } catch (const ProtocolError &error) {
    if (std::exchange(slot->process, {}).killIfAlive())
      fail(Status::NoBinaryForGpu, name, " gave no usable answer within CHIP_JIT_TIMEOUT (",
           options().jitTimeoutSeconds, " s): ", error.what());
    fail(Status::NoBinaryForGpu, name, " crashed; CHIP_LOGLEVEL=debug shows its last words");
  } catch (...) {
    // It is halfway through the exchange.
    slot->process = {};
    throw;
  }
}

} // namespace chip::jit
