#include "core/Stream.h"

#include "core/ChildLaunches.h"
#include "core/Coherence.h"
#include "core/DeviceServices.h"
#include "core/HandleTable.h"
#include "core/Launch.h"
#include "core/Runtime.h"
#include "core/StreamSet.h"
#include "core/Transfers.h"

#include <algorithm>
#include <pthread.h>

namespace chip {
namespace {

using OwnStreams = std::array<std::shared_ptr<Stream>, maxDevices>;

/// Under a key, whose destructor exit() does not run, so that static destructors still have the main thread's.
Stream &perThreadStream(Device &device) {
  static const pthread_key_t key = [] {
    pthread_key_t made;
    pthread_key_create(&made, [](void *streams) { delete static_cast<OwnStreams *>(streams); });
    return made;
  }();
  auto *streams = static_cast<OwnStreams *>(pthread_getspecific(key));
  if (!streams)
    pthread_setspecific(key, streams = new OwnStreams);
  auto &stream = (*streams)[device.index()];
  if (!stream)
    stream = Stream::create(device, Stream::Kind::Blocking);
  return *stream;
}

/// The callback runs whatever has happened to the device, since programs count on it to free things.
void runCallback(Device &device, const std::function<void()> &call) {
  bool called = false;
  auto run = [&] {
    called = true;
    trace::Span span("host", "callback");
    call();
  };
  try {
    device.coherence().visit([&] { device.services().collect(), run(); });
  } catch (...) {
    device.poison(currentError());
    if (!called)
      run();
  }
}

template <class... Cases> struct Overloaded : Cases... {
  using Cases::operator()...;
};

} // namespace

Stream &streamOf(const void *handle) {
  switch (reinterpret_cast<uintptr_t>(handle)) {
  case 0:
  case 1: return currentDevice().nullStream();
  case 2: return perThreadStream(currentDevice());
  default: return Handles<Stream>::get(handle, Status::Destroyed);
  }
}

void validate(const Device &device, const Command &command) {
  std::visit(Overloaded{
                 [&](const LaunchCommand &launch) {
                   launch.function->validate(device, launch.config);
                   require(launch.parameters.size() >= launch.function->info().parameterBytes, "arguments are missing");
                 },
                 [](const HostCommand &host) { require(host.call != nullptr, "the callback is null"); },
                 [](const auto &transfer) { validateTransfer(transfer); },
             },
             command);
}

std::shared_ptr<Stream> Stream::create(Device &device, Kind kind, int priority) {
  return std::make_shared<Stream>(
      device.streams().acquire(kind, std::clamp(priority, greatestPriority, leastPriority)));
}

Stream::Stream(Timeline &timeline) : line(timeline) {
  static std::atomic<uint64_t> count{0};
  number = ++count;
}

Stream::~Stream() {
  if (kind() == Kind::Null)
    return;
  if (capturing)
    device().streams().noteCapture(*this, false);
  device().streams().abandon(line);
}

Timeline &Stream::begin() {
  device().checkHealth();
  device().streams().order(line);
  line.throttle();
  return line;
}

void Stream::submit(const Command &command) { run(command, false); }
void Stream::replay(const Command &command) { run(command, true); }

void Stream::run(const Command &command, bool replaying) {
  if (auto target = capture()) {
    validate(device(), command);
    return target->add(*this, command);
  }
  std::visit(
      Overloaded{
          [&](const LaunchCommand &call) { launch(*call.function, call.config, call.parameters); },
          [&](const CopyCommand &copy) { submitCopy(begin(), copy, replaying ? Timing::InOrder : Timing::Async); },
          [&](const FillCommand &fill) { submitFill(begin(), fill); },
          [&](const WaitValueCommand &wait) { submitWait(begin(), wait); },
          [&](const HostCommand &host) {
            begin().callOnHost([call = host.call, &owner = device()] { runCallback(owner, call); });
          },
      },
      command);
}

void Stream::launch(Function &function, const LaunchConfig &config, ByteView parameters) {
  if (capturing.load(std::memory_order_acquire)) [[unlikely]]
    return submit(LaunchCommand{function.share(), config, Bytes(parameters.begin(), parameters.end())});
  if (launchesKernels(function)) [[unlikely]]
    return launchWithChildren(*this, function, config, parameters);
  Launch prepared(device(), function, config, parameters);
  prepared.submit(begin());
}

void Stream::copyAndWait(const CopyCommand &copy) {
  refuseCapture("a synchronous copy");
  submitCopy(begin(), copy, Timing::Blocking);
}

void Stream::keepAlive(std::shared_ptr<const void> resource) { line.keepAlive(std::move(resource)); }
Marker Stream::mark(bool timed) { return begin().mark(timed); }
void Stream::wait(const Marker &marker) { begin().waitFor(marker); }

template <class Visit> void Stream::forEachAwaited(Visit visit) {
  if (kind() == Kind::Null) {
    device().streams().refuseCaptures(true, Status::StreamCaptureImplicit);
    for (Timeline &other : device().streams())
      if (other.kind == Kind::Blocking)
        visit(other);
  }
  visit(line);
}

void Stream::synchronize() {
  refuseCapture("a synchronisation");
  forEachAwaited([](Timeline &timeline) { timeline.finish(); });
  device().publish();
}

bool Stream::query() {
  refuseCapture("a query");
  device().checkHealth();
  device().streams().lastUpload.settle();
  bool done = true;
  forEachAwaited([&](Timeline &timeline) { done &= timeline.poll(); });
  return done && device().publish(false);
}

void Stream::setCapture(std::shared_ptr<Capture> capture) {
  device().streams().noteCapture(*this, capture != nullptr);
  std::lock_guard lock(mutex);
  capturing = capture != nullptr;
  activeCapture.swap(capture);
}

std::shared_ptr<Capture> Stream::capture() {
  if (!capturing.load(std::memory_order_acquire)) [[likely]]
    return nullptr;
  std::lock_guard lock(mutex);
  return activeCapture;
}

void Stream::refuseCapture(const char *action) {
  if (auto target = capture()) {
    target->invalidate();
    fail(Status::StreamCaptureUnsupported, action, " cannot be captured");
  }
}

void Stream::setHint(int attribute, const Hint &value) {
  std::lock_guard lock(mutex);
  hints[attribute] = value;
}

Stream::Hint Stream::hint(int attribute) {
  std::lock_guard lock(mutex);
  return hints[attribute];
}

std::vector<uintptr_t> Stream::nativeHandles() {
  begin().exported = true;
  return line.exclusively([](backend::Queue &queue) { return queue.nativeHandles(); });
}

} // namespace chip
