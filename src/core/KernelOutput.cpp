#include "core/KernelOutput.h"

#include "core/Device.h"
#include "core/Printf.h"
#include "core/Reports.h"
#include "support/Log.h"

#include <cstdio>
#include <utility>

namespace chip {

void KernelOutput::add(const abi::Services &state, Bytes written) {
  states.push_back(state);
  records.push_back(std::move(written));
}

void KernelOutput::announce(Device &device) {
  if (std::string text = formatPrintfRecords(mergePrintfRecords(std::exchange(records, {}))); !text.empty()) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  }
  for (const abi::Services &state : std::exchange(states, {})) {
    if (state.lostRecords)
      log::warning(state.lostRecords, " printf calls did not fit in the buffer of ", state.recordCapacityWords * 4,
                   " bytes; hipLimitPrintfFifoSize enlarges it");
    if (state.reportCount)
      device.poison(announceReports(state));
  }
}

} // namespace chip
