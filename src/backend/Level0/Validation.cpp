#include "backend/Level0/Validation.h"

#include <cstdlib>
#include <map>
#include <string_view>
#include <unistd.h>
#include <utility>

namespace chip::backend::level0::validation {
namespace {

struct State {
  std::recursive_mutex mutex;
  std::map<uint64_t, std::function<void()>, std::greater<>> cleanups;
  uint64_t lastSerial = 0;
  pid_t process = getpid();
  bool gone = false;
};
State *state = nullptr;

void releaseAll() {
  if (getpid() != state->process)
    return;
  Turn turn;
  for (auto &[serial, release] : state->cleanups)
    release();
  state->gone = true;
}

} // namespace

bool enabled = false;

void start() {
  const char *setting = std::getenv("ZE_ENABLE_VALIDATION_LAYER");
  if (enabled || !setting || std::string_view(setting) != "1")
    return;
  state = new State;
  enabled = true;
  // Registered after the layer's own destructors, it runs before them.
  std::atexit(releaseAll);
}

Turn::Turn() : lock(state->mutex) {}
bool Turn::layerIsGone() const { return state->gone; }

Cleanup::Cleanup(std::function<void()> action) : release(std::move(action)) {
  if (!enabled)
    return;
  Turn turn;
  serial = ++state->lastSerial;
  state->cleanups.emplace(serial, release);
}

Cleanup::Cleanup(Cleanup &&other) noexcept
    : release(std::exchange(other.release, nullptr)), serial(std::exchange(other.serial, 0)) {}

Cleanup::~Cleanup() {
  if (serial) {
    Turn turn;
    state->cleanups.erase(serial);
    release();
  } else if (release) {
    release();
  }
}

} // namespace chip::backend::level0::validation
