// A stream's abi::Services: where its kernels leave printf's records and their reports.
#pragma once

#include "core/Memory.h"
#include "image/Manifest.h"

#include <atomic>

namespace chip {

class Mailbox {
public:
  explicit Mailbox(Device &device) : device(device) {}

  /// The address of the Services, equipped for `kernel`.
  uint64_t prepare(const KernelInfo &kernel) {
    if (!services.data() || (kernel.writesRecords && !records.data()) || (kernel.usesHeap && !knowsHeap)) [[unlikely]]
      equip(kernel);
    return services.address();
  }
  void noteLaunch(uint64_t sequence) { unread.store(sequence, std::memory_order_release); }
  /// The last launch since empty(); 0 for none.
  uint64_t lastUnreadLaunch() const { return unread; }

  // No kernel of the stream may be running for these.
  /// Moves what kernels left to the device's KernelOutput.
  void empty();
  void drop();

private:
  void equip(const KernelInfo &kernel);

  Device &device;
  Buffer services, records;
  bool knowsHeap = false;
  std::atomic<uint64_t> unread{0};
};

} // namespace chip
