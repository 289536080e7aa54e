#include "core/Mailbox.h"

#include "core/DeviceServices.h"

namespace chip {

using abi::Services;

/// The host writes only what lies before the counters while kernels may run.
constexpr size_t countersOffset = offsetof(Services, recordWords), reportsOffset = offsetof(Services, reports);
/// Before the records: see image/PrintfFormat.h.
constexpr size_t prefixBytes = sizeof(uint64_t);

void Mailbox::equip(const KernelInfo &kernel) {
  Buffer newServices(device, MemoryType::Device, services.data() ? 0 : sizeof(Services)), newRecords;
  if (kernel.writesRecords && !records.data()) {
    uint64_t tickets = device.services().ticketsAddress();
    newRecords =
        Buffer(device, MemoryType::Device, prefixBytes + std::max<size_t>(device.limit(Limit::PrintfBytes), 4096));
    device.copyNow(newRecords.data(), &tickets, prefixBytes);
  }
  const Buffer &buffer = newRecords.data() ? newRecords : records;
  Services state{.doorbell = device.services().doorbellAddress(),
                 .heap = knowsHeap || kernel.usesHeap ? device.services().heapAddress() : 0,
                 .locks = device.services().locksAddress(),
                 .records = buffer.address() + prefixBytes,
                 .recordCapacityWords = buffer.data() ? (buffer.size() - prefixBytes) / 4 : 0};
  if (newServices.data()) {
    device.copyNow(newServices.data(), &state, reportsOffset);
    services = std::move(newServices);
  } else {
    device.copyNow(services.data(), &state, countersOffset);
  }
  if (newRecords.data())
    records = std::move(newRecords);
  knowsHeap = state.heap != 0;
}

void Mailbox::empty() {
  unread = 0;
  Services state;
  device.copyNow(&state, services.data(), sizeof state);
  if (!state.recordWords && !state.lostRecords && !state.reportCount)
    return;
  Bytes written(records.data() ? std::min(size_t{state.recordWords} * 4, records.size() - prefixBytes) : 0);
  if (!written.empty())
    device.copyNow(written.data(), records.data() + prefixBytes, written.size());
  device.services().output.add(state, std::move(written));
  device.zeroNow(services.data() + countersOffset, reportsOffset - countersOffset);
}

void Mailbox::drop() {
  services = {};
  records = {};
  knowsHeap = false;
  unread = 0;
}

} // namespace chip
