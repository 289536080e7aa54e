#include "backend/Level0/Validation.h"

#include <cstdlib>
#include <dlfcn.h>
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
  /// A child that was forked later has none of the drivers' threads.
  pid_t process = 0;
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

/// The layer's destructors run before those of whatever was constructed earlier. So it is loaded with the plugin, which
/// the runtime then loads before the program's own objects are constructed.
[[gnu::constructor]] void loadLayer() {
  const char *setting = std::getenv("ZE_ENABLE_VALIDATION_LAYER");
  if (!setting || std::string_view(setting) != "1")
    return;
  for (const char *library : {"libze_loader.so.1", "libze_validation_layer.so.1"})
    dlopen(library, RTLD_NOW | RTLD_LOCAL);
  state = new State;
  enabled = true;
  std::atexit(releaseAll);
}

} // namespace

bool enabled = false;

Turn::Turn() : lock(state->mutex) {}
bool Turn::layerIsGone() const { return state->gone; }

Cleanup::Cleanup(std::function<void()> action) : release(std::move(action)) {
  if (!enabled)
    return;
  Turn turn;
  state->process = getpid();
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
