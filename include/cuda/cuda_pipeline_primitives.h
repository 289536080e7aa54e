// Copies from global to shared memory. Each is done at once, so there is never anything to wait for.
#pragma once

#include <chip/device.h>

#ifdef __CHIP_KERNEL_LANGUAGE
/// `bytes` is 4, 8 or 16, and the alignment too. The last `zeros` of them are set to zero.
__CHIP_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t bytes, size_t zeros = 0) {
  __builtin_memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4), bytes - zeros);
  __builtin_memset((char *)to + bytes - zeros, 0, zeros);
}
__CHIP_DEVICE void __pipeline_commit() {}
__CHIP_DEVICE void __pipeline_wait_prior(size_t) {}
#endif
