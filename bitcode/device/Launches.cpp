// Writes the records of image/LaunchQueue.h.
#include "Primitives.h"
#include "image/LaunchQueue.h"

using chip::abi::LaunchQueue;
using chip::abi::QueuedTransfer;
using chip::abi::QueuedWork;

extern "C" LaunchQueue *__chip_launch_queue;

namespace {

/// cudaStreamTailLaunch
constexpr uint64_t tailStream = 3;

CHIP_INLINE QueuedWork &reserve(uint32_t kernel, uint32_t payloadBytes, const void *stream) {
  LaunchQueue *queue = __chip_launch_queue;
  uint32_t bytes = sizeof(QueuedWork) + ((payloadBytes + 15) & -16);
  uint32_t start = __atomic_load_n(&queue->usedBytes, __ATOMIC_RELAXED);
  // Counting stops once the queue is full, so that the count never wraps.
  if (start <= LaunchQueue::capacity)
    start = __atomic_fetch_add(&queue->usedBytes, bytes, __ATOMIC_RELAXED);
  char *place = reinterpret_cast<char *>(queue + 1) + __builtin_elementwise_min(start, LaunchQueue::capacity);
  auto &work = *reinterpret_cast<QueuedWork *>(place);
  work.kernel = kernel;
  work.bytes = bytes;
  work.isTail = reinterpret_cast<uint64_t>(stream) == tailStream;
  return work;
}

} // namespace

/// Returns where the parameters go.
CHIP_EXPORT void *__chip_queue_launch(uint32_t kernel, uint32_t parameterBytes, const uint32_t *grid,
                                      const uint32_t *block, uint64_t dynamicSharedBytes, const void *stream) {
  QueuedWork &work = reserve(kernel, parameterBytes, stream);
  __builtin_memcpy(work.grid, grid, sizeof work.grid);
  __builtin_memcpy(work.block, block, sizeof work.block);
  work.dynamicSharedBytes = dynamicSharedBytes;
  return &work + 1;
}

CHIP_EXPORT void __chip_queue_transfer(bool isFill, uint64_t to, uint64_t from, uint64_t bytes, const void *stream) {
  QueuedWork &work = reserve(isFill ? QueuedWork::Fill : QueuedWork::Copy, sizeof(QueuedTransfer), stream);
  *reinterpret_cast<QueuedTransfer *>(&work + 1) = {to, from, bytes};
}
