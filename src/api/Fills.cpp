// The forms of memset.
#include "api/Submission.h"

namespace chip::api {
namespace {

template <class Value> FillCommand line(void *to, Value value, size_t count) {
  require(count <= SIZE_MAX / sizeof value, "the size is too large");
  return {to, static_cast<std::make_unsigned_t<Value>>(value), sizeof value, {count * sizeof value}};
}

FillCommand box(hipPitchedPtr to, int value, hipExtent size) {
  FillCommand fill{to.ptr, static_cast<uint8_t>(value), 1, {size.width, size.height, size.depth}, {to.pitch}};
  if (!fill.extent.empty())
    require(size.width <= to.pitch && (size.depth == 1 || size.height <= to.ysize) &&
                !__builtin_mul_overflow(to.pitch, to.ysize, &fill.pitch.slice),
            "the extent does not fit the pitches");
  return fill;
}

} // namespace

void fillInNullStream(const FillCommand &fill) {
  Stream &stream = streamFor(nullptr);
  stream.submit(fill);
  if (auto target = findAllocation(fill.to); target && target->type != MemoryType::Device && !stream.capture())
    stream.synchronize();
}

void Memset(void *to, int value, size_t bytes) { MemsetD8(to, value, bytes); }
void MemsetD8(hipDeviceptr_t to, unsigned char value, size_t count) { fillInNullStream(line(to, value, count)); }
void MemsetD16(hipDeviceptr_t to, unsigned short value, size_t count) { fillInNullStream(line(to, value, count)); }
void MemsetD32(hipDeviceptr_t to, int value, size_t count) { fillInNullStream(line(to, value, count)); }
void Memset3D(hipPitchedPtr to, int value, hipExtent extent) { fillInNullStream(box(to, value, extent)); }

void Memset2D(void *to, size_t pitch, int value, size_t width, size_t height) {
  Memset3D({to, pitch, width, height}, value, {width, height, 1});
}

void MemsetAsync(void *to, int value, size_t bytes, hipStream_t stream) { MemsetD8Async(to, value, bytes, stream); }

void MemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count, hipStream_t stream) {
  streamFor(stream).submit(line(to, value, count));
}

void MemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count, hipStream_t stream) {
  streamFor(stream).submit(line(to, value, count));
}

void MemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
  streamFor(stream).submit(line(to, value, count));
}

void Memset3DAsync(hipPitchedPtr to, int value, hipExtent extent, hipStream_t stream) {
  streamFor(stream).submit(box(to, value, extent));
}

void Memset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height, hipStream_t stream) {
  Memset3DAsync({to, pitch, width, height}, value, {width, height, 1}, stream);
}

void StreamWriteValue32(hipStream_t stream, void *pointer, uint32_t value, unsigned) {
  streamFor(stream).submit(line(pointer, value, 1));
}

void StreamWriteValue64(hipStream_t stream, void *pointer, uint64_t value, unsigned) {
  streamFor(stream).submit(line(pointer, value, 1));
}

} // namespace chip::api
