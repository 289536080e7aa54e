// Blocks that start in the order of their indices, whatever order the driver runs its groups in.
#include "services/Services.h"

/// Leaves the index of the first block that has not started in `index`, which is three shared words.
CHIP_EXPORT void __chip_take_next_block(unsigned *index) {
  if ((__chip_thread_idx(0) | __chip_thread_idx(1) | __chip_thread_idx(2)) == 0) {
    uint32_t width = __chip_grid_dim(0), height = __chip_grid_dim(1);
    uint64_t blocks = uint64_t(width) * height * __chip_grid_dim(2);
    if (blocks > UINT32_MAX) {
      index[0] = __chip_block_idx(0);
      index[1] = __chip_block_idx(1);
      index[2] = __chip_block_idx(2);
    } else {
      uint32_t ticket = add(services().blocksStarted, 1);
      if (ticket == blocks - 1)
        add(services().blocksStarted, -blocks);
      index[0] = ticket % width;
      index[1] = ticket / width % height;
      index[2] = ticket / width / height;
    }
  }
  __chip_barrier();
}
