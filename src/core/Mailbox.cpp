#include "core/Mailbox.h"

#include "core/DeviceServices.h"
#include "core/Printf.h"
#include "core/Reports.h"
#include "support/Log.h"

#include <cstdio>

namespace chip {

using abi::Services;

/// The host writes only what lies before the counters while kernels may run.
constexpr size_t countersOffset = offsetof(Services, recordWords), reportsOffset = offsetof(Services, reports);

void Mailbox::equip(const KernelInfo &kernel) {
  Buffer newServices(device, MemoryType::Device, services.data() ? 0 : sizeof(Services)), newRecords;
  if (kernel.writesRecords && !records.data())
    newRecords = Buffer(device, MemoryType::Device, std::max<size_t>(device.limit(Limit::PrintfBytes), 4096));
  const Buffer &buffer = newRecords.data() ? newRecords : records;
  Services state{.doorbell = device.services().doorbellAddress(),
                 .heap = knowsHeap || kernel.usesHeap ? device.services().heapAddress() : 0,
                 .locks = device.services().locksAddress(),
                 .records = buffer.address(),
                 .recordCapacityWords = buffer.size() / 4};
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
  if (Bytes bytes(std::min<size_t>(state.recordWords, records.size() / 4) * 4); !bytes.empty()) {
    device.copyNow(bytes.data(), records.data(), bytes.size());
    std::string text = formatPrintfRecords(bytes);
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  }
  if (state.lostRecords)
    log::warning(state.lostRecords, " printf calls did not fit in the buffer of ", records.size(),
                 " bytes; hipLimitPrintfFifoSize enlarges it");
  if (state.reportCount)
    device.poison(announceReports(state));
  device.zeroNow(services.data() + countersOffset, reportsOffset - countersOffset);
}

void Mailbox::drop() {
  services = {};
  records = {};
  knowsHeap = false;
  unread = 0;
}

} // namespace chip
