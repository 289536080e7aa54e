#include "image/FrameAbi.h"
#include "services/Services.h"

using chip::abi::FrameHeader;

/// Returns the address of a frame's header. Whoever has one is running, so the search ends.
CHIP_EXPORT uint64_t __chip_take_frame(uint64_t frame) {
  while (load(globalAt<FrameHeader>(frame)->taken) ||
         __atomic_exchange_n(&globalAt<FrameHeader>(frame)->taken, 1, __ATOMIC_ACQUIRE))
    frame = globalAt<FrameHeader>(frame)->next;
  return frame;
}

CHIP_EXPORT void __chip_return_frame(uint64_t frame) {
  __atomic_store_n(&globalAt<FrameHeader>(frame)->taken, 0, __ATOMIC_RELEASE);
}
