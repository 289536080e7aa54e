#include "services/Services.h"

CHIP_EXPORT void __chip_grid_barrier() {
  uint32_t blocks = __chip_grid_dim(0) * __chip_grid_dim(1) * __chip_grid_dim(2);
  if (!__chip_launch_info()->cooperative)
    __chip_report(chip::abi::Report::NotCooperative, 0, 0, 0, 0);
  __chip_barrier();
  if ((__chip_thread_idx(0) | __chip_thread_idx(1) | __chip_thread_idx(2)) == 0) {
    chip::abi::Services &state = services();
    uint32_t passed = load(state.barriersPassed);
    __chip_fence(__CHIP_SCOPE_DEVICE);
    if (add(state.blocksAtBarrier, 1) == blocks - 1) {
      add(state.blocksAtBarrier, -blocks);
      __chip_fence(__CHIP_SCOPE_DEVICE);
      add(state.barriersPassed, 1);
    }
    // A block that has failed will never arrive.
    while (load(state.barriersPassed) == passed && !load(state.reportCount))
      __chip_sleep(0);
    __chip_fence(__CHIP_SCOPE_DEVICE);
  }
  __chip_barrier();
}
