#include "core/Device.h"

#include "core/Coherence.h"
#include "core/DeviceMemory.h"
#include "core/DeviceServices.h"
#include "core/Event.h"
#include "core/HandleTable.h"
#include "core/MemoryPool.h"
#include "core/Runtime.h"
#include "core/StreamSet.h"
#include "core/TransferKernel.h"
#include "jit/Builder.h"
#include "support/ExitOrder.h"
#include "support/Log.h"

#include <algorithm>
#include <cstring>

namespace chip {

/// Made at the first use, since most programs use one device of several.
struct Device::Parts {
  Parts(Device &device, backend::Device &driver)
      : context(driver.open(device.traits().memoryStrategy)), coherence(device), memory(device, *context, coherence),
        streams(device, *context), services(device), builder(*context, device.info(), device.capabilities()),
        transferKernel(device), nullStream(std::make_shared<Stream>(streams.nullTimeline())) {}

  std::unique_ptr<backend::Context> context;
  Coherence coherence;
  DeviceMemory memory;
  StreamSet streams;
  DeviceServices services;
  jit::Builder builder;
  TransferKernel transferKernel;
  std::shared_ptr<Stream> nullStream;

  std::mutex queueMutex;
  /// For work outside every stream.
  std::unique_ptr<backend::Queue> queue;
  std::once_flag clockCompared;
  int64_t clockOffset = 0;
};

Device::Device(int index, std::unique_ptr<backend::Device> driver, DeviceTraits traits)
    : ordinal(index), driver(std::move(driver)), deviceTraits(std::move(traits)) {
  resetLimits();
}

void Device::resetLimits() { std::ranges::copy(std::array{1 << 10, 8 << 20, 8 << 20}, limits.begin()); }

Device::~Device() { delete opened; }

Device::Parts &Device::parts() {
  if (Parts *open = opened.load(std::memory_order_acquire)) [[likely]]
    return *open;
  requireDrivers();
  std::unique_lock lock(mutex);
  LoadingDriver loading;
  if (opened)
    return *opened;
  opened = new Parts(*this, *driver);
  lock.unlock();
  // The first mailbox's memory takes a GPU's driver milliseconds, which would hold up the first launch.
  if (Timeline &timeline = streams().nullTimeline(); info().type != backend::DeviceType::Cpu)
    timeline.exclusively([&](backend::Queue &) { timeline.mailbox.prepare({}); });
  return *opened;
}

bool Device::adopt(std::span<const uintptr_t> nativeHandles) {
  if (isOpen() || !driver->adopt(nativeHandles))
    return false;
  parts().streams.nullTimeline().exported = true;
  return true;
}

backend::Context &Device::context() { return *parts().context; }
DeviceMemory &Device::memory() { return parts().memory; }
Coherence &Device::coherence() { return parts().coherence; }
DeviceServices &Device::services() { return parts().services; }
StreamSet &Device::streams() { return parts().streams; }
jit::Builder &Device::builder() { return parts().builder; }
TransferKernel &Device::transferKernel() { return parts().transferKernel; }
Stream &Device::nullStream() { return *parts().nullStream; }

void Device::synchronize() {
  if (!isOpen())
    return;
  streams().refuseCaptures(false, Status::StreamCaptureUnsupported);
  for (Timeline &timeline : streams())
    timeline.finish();
  publish();
}

void Device::drain() noexcept {
  if (!isOpen())
    return;
  auto attempt = [](auto step) {
    try {
      step();
    } catch (const std::exception &error) {
      log::debug("while waiting for the device: ", error.what());
    }
  };
  // What would release a held stream may never come once the program has ended.
  for (Timeline &timeline : streams())
    if (!(Runtime::exiting() && timeline.held()))
      attempt([&] { timeline.finish(); });
  attempt([&] { publish(); });
}

bool Device::publish(bool wait) {
  if (!coherence().reclaim(wait))
    return false;
  services().collect();
  checkHealth();
  return true;
}

void Device::reset() {
  if (isOpen()) {
    drain();
    Handles<Stream>::removeIf([&](Stream &stream) { return &stream.device() == this; });
    Handles<Event>::removeIf([&](Event &event) { return &event.device() == this; });
    releaseUserMemory(*this);
    MemoryPool::resetAll(*this);
    services().reset();
    memory().trim();
  }
  std::lock_guard lock(mutex);
  resetLimits();
  peers.clear();
  resets++;
  sticky = Status::Success;
}

template <class Submit> void Device::runNow(Submit submit) {
  Parts &open = parts();
  {
    std::lock_guard lock(open.queueMutex);
    if (!open.queue)
      open.queue = open.context->createQueue(leastPriority);
    submit(*open.queue);
  }
  open.queue->finish();
}

void Device::copyNow(void *to, const void *from, size_t bytes) {
  if (deviceTraits.sharesHostMemory)
    std::memcpy(to, from, bytes);
  else
    runNow([&](backend::Queue &queue) { queue.copy(to, from, bytes); });
}

void Device::zeroNow(void *to, size_t bytes) {
  static constexpr uint8_t zero[1] = {};
  if (deviceTraits.sharesHostMemory)
    std::memset(to, 0, bytes);
  else
    runNow([&](backend::Queue &queue) { queue.fill(to, zero, bytes); });
}

int64_t Device::clockOffset() {
  std::call_once(parts().clockCompared, [&] {
    // The quickest of a few round trips bounds the error best.
    int64_t least = INT64_MAX;
    for (int trip = 0; trip < 4; trip++) {
      std::shared_ptr<backend::Signal> signal;
      runNow([&](backend::Queue &queue) { signal = queue.signal(true); });
      least = std::min<int64_t>(least, trace::nanoseconds() - signal->nanoseconds());
    }
    parts().clockOffset = least;
  });
  return parts().clockOffset;
}

void Device::poison(const Error &error, std::optional<uint32_t> generation) {
  std::lock_guard lock(mutex);
  if (sticky == Status::Success && generation.value_or(resets) == resets) {
    stickyMessage = error.what();
    sticky = error.status;
  }
}

void Device::throwSticky() const {
  std::lock_guard lock(mutex);
  throw Error(sticky, stickyMessage);
}

void Device::setLimit(Limit which, size_t value) {
  if (which == Limit::HeapBytes) {
    require(!isOpen() || !services().hasHeap(), "the heap's size is fixed once a kernel has used it");
    require(value <= std::min<uint64_t>(info().memoryBytes, DeviceServices::maxHeapBytes),
            "the heap would be too large");
  }
  if (which == Limit::PrintfBytes)
    require(value <= DeviceServices::maxPrintfBytes, "the printf buffer would be too large");
  limits[static_cast<size_t>(which)] = value;
  if (which == Limit::PrintfBytes && isOpen()) {
    synchronize();
    services().dropMailboxes();
  }
}

bool Device::canAccessPeer(const Device &peer) const {
  return &peer != this && deviceTraits.sharesHostMemory && peer.deviceTraits.sharesHostMemory;
}

void Device::setPeerAccess(const Device &peer, bool enabled) {
  require(&peer != this, "a device is not its own peer", Status::InvalidDevice);
  std::lock_guard lock(mutex);
  if (!enabled)
    return require(peers.erase(peer.ordinal), "peer access is not enabled", Status::PeerAccessNotEnabled);
  require(canAccessPeer(peer), "kernels of this device cannot reach the other's memory", Status::PeerAccessUnsupported);
  require(peers.insert(peer.ordinal).second, "peer access is already enabled", Status::PeerAccessAlreadyEnabled);
}

} // namespace chip
