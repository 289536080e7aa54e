// Memory that host and kernels both use, but that the hardware does not keep coherent. All of it is lent to the device
// before any work, since kernels may reach it through other pointers, and reclaimed at synchronisation.
#pragma once

#include "core/Mirror.h"

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>

namespace chip {

class Coherence {
public:
  /// Held while the work is queued.
  using Lease = std::unique_lock<std::mutex>;

  explicit Coherence(Device &device) : device(device) {}

  /// A new allocation of the driver, which the host then has.
  void add(std::byte *allocation, size_t bytes);
  void remove(std::byte *allocation);
  /// Returns the address of the mirror, which may exist already.
  std::byte *addMirror(const Allocation &registered);
  /// Null if there is none.
  std::byte *findMirror(const std::byte *registered);
  void removeMirror(const std::byte *registered);

  [[nodiscard]] Lease lend() { return active.load(std::memory_order_acquire) ? lendAll() : Lease(); }
  /// Memory that changes hands whole needs the device idle: false if it is not and `wait` is not set.
  bool reclaim(bool wait) { return !lent.load(std::memory_order_acquire) || reclaimAll(wait); }

  /// Runs a host call with the memory reclaimed. Other threads put off lending it, but not for ever: the call may be
  /// waiting for them.
  void visit(const std::function<void()> &call);

private:
  struct Handover {
    size_t bytes;
    bool withHost;
  };

  Lease lendAll();
  bool reclaimAll(bool wait);
  bool awaitStreams(bool wait);
  void hand(bool toHost);
  void noteChange() { active = !handovers.empty() || !mirrors.empty() || !buffers.empty(); }

  Device &device;
  std::atomic<bool> active{false}, lent{false};
  std::mutex mutex;
  std::unique_ptr<backend::Queue> queue;
  std::map<std::byte *, Handover> handovers;
  std::map<std::byte *, BufferMirror> buffers;
  std::map<const std::byte *, std::unique_ptr<Mirror>> mirrors;
  std::condition_variable visitEnded;
  unsigned visitors = 0;
  bool patient = true;
};

} // namespace chip
