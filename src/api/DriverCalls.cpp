// The copies, fills and waits that only CUDA's driver API has.
#include "api/Submission.h"

namespace chip::api {

namespace {

template <class Value> FillCommand rowsOf(void *to, size_t pitch, Value value, size_t width, size_t height) {
  require(width <= SIZE_MAX / sizeof value, "the size is too large");
  return {to, value, sizeof value, {width * sizeof value, height}, {pitch, 0}};
}

} // namespace

void CopyAnywhere(void *to, const void *from, size_t bytes) { Memcpy(to, from, bytes, hipMemcpyDefault); }

void CopyAnywhereAsync(void *to, const void *from, size_t bytes, hipStream_t stream) {
  MemcpyAsync(to, from, bytes, hipMemcpyDefault, stream);
}

// An address tells its device, so the contexts add nothing.

void CopyBetweenContexts(void *to, hipCtx_t, const void *from, hipCtx_t, size_t bytes) {
  MemcpyDtoD(to, const_cast<void *>(from), bytes);
}

void CopyBetweenContextsAsync(void *to, hipCtx_t, const void *from, hipCtx_t, size_t bytes, hipStream_t stream) {
  MemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, stream);
}

#define CHIP_FILL_ROWS(bits)                                                                                           \
  void FillRows##bits(void *to, size_t pitch, uint##bits##_t value, size_t width, size_t height) {                     \
    fillInNullStream(rowsOf(to, pitch, value, width, height));                                                         \
  }                                                                                                                    \
  void FillRows##bits##Async(void *to, size_t pitch, uint##bits##_t value, size_t width, size_t height,                \
                             hipStream_t stream) {                                                                     \
    streamFor(stream).submit(rowsOf(to, pitch, value, width, height));                                                 \
  }
CHIP_FILL_ROWS(8)
CHIP_FILL_ROWS(16)
CHIP_FILL_ROWS(32)

void WaitForWhole32(hipStream_t stream, void *pointer, uint32_t value, unsigned flags) {
  StreamWaitValue32(stream, pointer, value, flags, UINT32_MAX);
}

void WaitForWhole64(hipStream_t stream, void *pointer, uint64_t value, unsigned flags) {
  StreamWaitValue64(stream, pointer, value, flags, UINT64_MAX);
}

} // namespace chip::api
