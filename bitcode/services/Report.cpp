// Threads that end with an error. Free of loops, since every assert gets a copy.
#include "services/Services.h"

using chip::abi::Report;

CHIP_EXPORT void __chip_report(unsigned kind, uint64_t first, uint64_t second, uint64_t third, unsigned line) {
  // Stops counting long before the count could wrap.
  uint32_t index = load(services().reportCount);
  if (index < 1u << 30)
    index = add(services().reportCount, 1);
  if (index < chip::abi::maxReports) {
    Report &report = services().reports[index];
    report.kind = kind;
    report.line = line;
    report.block[0] = __chip_block_idx(0);
    report.block[1] = __chip_block_idx(1);
    report.block[2] = __chip_block_idx(2);
    report.thread[0] = __chip_thread_idx(0);
    report.thread[1] = __chip_thread_idx(1);
    report.thread[2] = __chip_thread_idx(2);
    report.kernel = __chip_launch_info()->kernel;
    report.values[0] = first;
    report.values[1] = second;
    report.values[2] = third;
    ringDoorbell();
  }
  __chip_exit();
}

CHIP_EXPORT void __chip_trap() { __chip_report(Report::Trap, 0, 0, 0, 0); }

CHIP_EXPORT void __chip_assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  __chip_report(Report::Assert, reinterpret_cast<uint64_t>(condition), reinterpret_cast<uint64_t>(file),
                reinterpret_cast<uint64_t>(function), line);
}
