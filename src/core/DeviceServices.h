// The host's side of bitcode/services, as far as a device's streams share it.
#pragma once

#include "core/Device.h"
#include "core/KernelOutput.h"
#include "core/Memory.h"

#include <map>

namespace chip {

class Timeline;

class DeviceServices {
public:
  /// What 32-bit counters can address, with room for the threads that overshoot.
  static constexpr uint64_t maxHeapBytes = uint64_t{16} << 30, maxPrintfBytes = uint64_t{2} << 30;

  explicit DeviceServices(Device &device) : device(device) {}

  /// 0 where the device has no coherent host memory.
  uint64_t doorbellAddress();
  /// Makes the heap at the first call.
  uint64_t heapAddress();
  bool hasHeap();
  /// 0 where the device has 64-bit atomics.
  uint64_t locksAddress();
  /// Of the counter that orders printf's records.
  uint64_t ticketsAddress();
  /// A ring of image/FrameAbi.h, with a frame of at least `bytes` for each block that can be running.
  uint64_t framesAddress(uint64_t bytes);

  /// Empties the mailboxes of the streams whose kernels have finished. Costs a few loads if they have nothing.
  void collect();
  /// Also from a timeline that stands still in the calling host function, with later kernels queued.
  void collectFromHeld(Timeline &timeline);

  // The device must be idle for these.
  void dropMailboxes();
  void reset();
  /// Changes when the addresses of mailboxes do.
  uint32_t epoch() const { return drops; }

  /// Where mailboxes are emptied, within collect().
  KernelOutput output;

private:
  void collectAll();
  uint64_t addressOfZeroed(Buffer &buffer, size_t words);

  Device &device;
  std::mutex mutex, collectMutex;
  Buffer doorbellMemory, heap, locks, tickets;
  /// By the size of a frame.
  std::map<uint64_t, Buffer> rings;
  std::atomic<uint32_t *> doorbell{nullptr};
  std::atomic<bool> collecting{false};
  std::atomic<uint32_t> drops{0};
};

} // namespace chip
