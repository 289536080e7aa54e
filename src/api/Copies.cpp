// Copies of lines and planes.
#include "api/Submission.h"
#include "core/Runtime.h"

namespace chip::api {
namespace {

CopyCommand line(void *to, const void *from, size_t bytes, hipMemcpyKind kind) {
  bytes ? checkCopyEnds(to, from, kind) : checkCopyKind(kind);
  return {to, from, {bytes}};
}

CopyCommand plane(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width, size_t height,
                  hipMemcpyKind kind) {
  CopyCommand copy = line(to, from, height ? width : 0, kind);
  require(width <= std::min(toPitch, fromPitch) || !height, "the width is more than a pitch",
          Status::InvalidPitchValue);
  copy.extent.rows = height;
  copy.toPitch = {toPitch, toPitch * height};
  copy.fromPitch = {fromPitch, fromPitch * height};
  return copy;
}

} // namespace

void checkCopyKind(hipMemcpyKind kind) {
  require(static_cast<unsigned>(kind) <= hipMemcpyDefault || kind == hipMemcpyDeviceToDeviceNoCU,
          "the kind of copy is unknown", Status::InvalidMemcpyDirection);
}

void checkCopyEnds(const void *to, const void *from, hipMemcpyKind kind) {
  checkCopyKind(kind);
  if (kind == hipMemcpyDefault || kind == hipMemcpyHostToHost)
    return;
  auto onDevice = [](const void *address) {
    auto allocation = findAllocation(address);
    return allocation && allocation->type == MemoryType::Device;
  };
  // A direction that is merely the wrong way round does no harm.
  require(kind == hipMemcpyHostToDevice   ? findAllocation(to) || onDevice(from)
          : kind == hipMemcpyDeviceToHost ? findAllocation(from) || onDevice(to)
                                          : findAllocation(to) && findAllocation(from),
          "a device pointer is not in any allocation");
}

void MemcpyWithStream(void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t stream) {
  streamFor(stream).copyAndWait(line(to, from, bytes, kind));
  streamFor(stream).synchronize();
}

void Memcpy(void *to, const void *from, size_t bytes, hipMemcpyKind kind) {
  streamFor(nullptr).copyAndWait(line(to, from, bytes, kind));
}

void MemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t stream) {
  streamFor(stream).submit(line(to, from, bytes, kind));
}

void MemcpyHtoD(hipDeviceptr_t to, const void *from, size_t bytes) { Memcpy(to, from, bytes, hipMemcpyHostToDevice); }
void MemcpyDtoH(void *to, hipDeviceptr_t from, size_t bytes) { Memcpy(to, from, bytes, hipMemcpyDeviceToHost); }
void MemcpyDtoD(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes) {
  Memcpy(to, from, bytes, hipMemcpyDeviceToDevice);
}

void MemcpyHtoDAsync(hipDeviceptr_t to, const void *from, size_t bytes, hipStream_t stream) {
  MemcpyAsync(to, from, bytes, hipMemcpyHostToDevice, stream);
}

void MemcpyDtoHAsync(void *to, hipDeviceptr_t from, size_t bytes, hipStream_t stream) {
  MemcpyAsync(to, from, bytes, hipMemcpyDeviceToHost, stream);
}

void MemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes, hipStream_t stream) {
  MemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, stream);
}

void MemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t bytes) {
  // It follows the earlier work of both devices.
  for (int device : {toDevice, fromDevice})
    streamFor(nullptr).wait(Runtime::get().device(device).nullStream().mark());
  MemcpyDtoD(to, const_cast<void *>(from), bytes);
  streamFor(nullptr).synchronize();
}

void MemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice, size_t bytes, hipStream_t stream) {
  for (int device : {toDevice, fromDevice})
    Runtime::get().device(device);
  MemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, stream);
}

void MemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset, hipMemcpyKind kind) {
  Memcpy(symbolRange(currentDevice(), symbol, bytes, offset, kind, true), from, bytes, kind);
}

void MemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset, hipMemcpyKind kind,
                         hipStream_t stream) {
  MemcpyAsync(symbolRange(streamFor(stream).device(), symbol, bytes, offset, kind, true), from, bytes, kind, stream);
}

void MemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, hipMemcpyKind kind) {
  Memcpy(to, symbolRange(currentDevice(), symbol, bytes, offset, kind, false), bytes, kind);
}

void MemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset, hipMemcpyKind kind,
                           hipStream_t stream) {
  MemcpyAsync(to, symbolRange(streamFor(stream).device(), symbol, bytes, offset, kind, false), bytes, kind, stream);
}

void Memcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width, size_t height,
              hipMemcpyKind kind) {
  streamFor(nullptr).copyAndWait(plane(to, toPitch, from, fromPitch, width, height, kind));
}

void Memcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width, size_t height,
                   hipMemcpyKind kind, hipStream_t stream) {
  streamFor(stream).submit(plane(to, toPitch, from, fromPitch, width, height, kind));
}

} // namespace chip::api
