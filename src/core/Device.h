// One device: what it can do, and the state that its streams share.
#pragma once

#include "backend/Backend.h"
#include "support/Error.h"

#include <atomic>
#include <mutex>
#include <optional>
#include <set>

namespace chip {

class Coherence;
class DeviceMemory;
class DeviceServices;
class Stream;
class StreamSet;
class TransferKernel;
namespace jit {
class Builder;
}

/// How the runtime uses a device: its queries, then the quirk table, then CHIP_DISABLE.
struct DeviceTraits {
  Capabilities capabilities;
  backend::MemoryStrategy memoryStrategy = backend::MemoryStrategy::Usm;
  /// Kernels reach all of the process's memory, and the host reaches all of the device's.
  bool sharesHostMemory = false;
  /// What the host has at an allocation's address is not the allocation.
  bool mirrorsBuffers = false;
  bool replaysRecordings = false;
  /// The driver takes longer to start a fill or a copy within the device than a kernel.
  bool startsTransfersSlowly = false;
  uint32_t maxThreadsPerBlock = 0;
  /// Static and dynamic together.
  uint32_t maxSharedBytes = 0;
};

constexpr Dim3 maxBlockSize{1024, 1024, 64}, maxGridSize{0x7fffffff, 65535, 65535};
/// Lower numbers are more urgent.
constexpr int leastPriority = 0, greatestPriority = -1;

enum class Limit { StackBytes, PrintfBytes, HeapBytes };

class Device {
public:
  Device(int index, std::unique_ptr<backend::Device> driver, DeviceTraits traits);
  ~Device();

  int index() const { return ordinal; }
  const backend::DeviceInfo &info() const { return driver->info(); }
  const DeviceTraits &traits() const { return deviceTraits; }
  const Capabilities &capabilities() const { return deviceTraits.capabilities; }

  /// Whether anything has needed the driver's context yet. The accessors below open it.
  bool isOpen() const { return opened.load(std::memory_order_acquire); }
  /// Opens the device on a program's own context and queue. False if they are another's, or if it is open already.
  bool adopt(std::span<const uintptr_t> nativeHandles);
  backend::Context &context();
  DeviceMemory &memory();
  Coherence &coherence();
  DeviceServices &services();
  StreamSet &streams();
  jit::Builder &builder();
  TransferKernel &transferKernel();
  Stream &nullStream();
  /// What to add to a signal's time to get the trace's.
  int64_t clockOffset();

  /// Waits for every stream, prints what kernels wrote, and throws the sticky error if there is one.
  void synchronize();
  /// The same, but only logs a failure: for destructors.
  void drain() noexcept;
  /// Ends every synchronisation: gives the host what finished work left for it, and throws the sticky error. False if
  /// that needs more work to finish and `wait` is not set.
  bool publish(bool wait = true);
  /// Frees the user's allocations, streams and events, reinitialises device variables and clears the sticky error.
  void reset();
  /// Counts resets, from 1.
  uint32_t generation() const { return resets.load(std::memory_order_acquire); }

  /// Copies at once, outside every stream.
  void copyNow(void *to, const void *from, size_t bytes);
  void zeroNow(void *to, size_t bytes);

  /// After a kernel's fault or the loss of the device, all work fails with that error until reset().
  /// An error from before a reset, whose `generation` has passed, is dropped.
  void poison(const Error &error, std::optional<uint32_t> generation = {});
  Status health() const { return sticky; }
  void checkHealth() const {
    if (sticky.load(std::memory_order_acquire) != Status::Success) [[unlikely]]
      throwSticky();
  }

  size_t limit(Limit which) const { return limits[static_cast<size_t>(which)]; }
  void setLimit(Limit which, size_t value);

  bool canAccessPeer(const Device &peer) const;
  void setPeerAccess(const Device &peer, bool enabled);

  /// What hipSetDeviceFlags stored.
  std::atomic<unsigned> flags{0};

private:
  struct Parts;
  Parts &parts();
  void resetLimits();
  template <class Submit> void runNow(Submit submit);
  [[noreturn]] void throwSticky() const;

  int ordinal;
  std::unique_ptr<backend::Device> driver;
  DeviceTraits deviceTraits;
  mutable std::mutex mutex;
  std::atomic<Parts *> opened{nullptr};
  std::atomic<Status> sticky{Status::Success};
  std::string stickyMessage;
  std::atomic<uint32_t> resets{1};
  std::array<std::atomic<size_t>, 3> limits;
  std::set<int> peers;
};

} // namespace chip
