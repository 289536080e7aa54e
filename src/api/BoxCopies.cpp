// Copies in three dimensions, and those to and from arrays.
#include "api/BoxCopies.h"

#include "api/Arrays.h"
#include "api/Devices.h"
#include "api/Submission.h"

#include <algorithm>
#include <climits>

namespace chip::api {

using texture::Corner;

namespace {

/// No address is as large as this, so sums of a few such products cannot overflow either.
size_t product(size_t a, size_t b) {
  size_t result;
  require(!__builtin_mul_overflow(a, b, &result) && result < size_t{1} << 56, "the size is too large");
  return result;
}

/// An array counts its width in texels, and other memory in bytes.
size_t unitOf(hipArray_const_t array) { return array ? arrayOf(array).format().bytes() : 1; }
size_t unitOf(const hipMemcpy3DParms &copy) { return unitOf(copy.srcArray ? copy.srcArray : copy.dstArray); }

Corner cornerOf(hipArray_const_t array, const hipPitchedPtr &memory, hipPos at, const Extent &box) {
  require(!array != !memory.ptr, "each end of a copy is either an array or a pointer");
  size_t x = product(at.x, unitOf(array));
  if (array)
    return arrayOf(array).corner(x, at.y, at.z, box);
  if (box.empty())
    return {static_cast<std::byte *>(memory.ptr)};
  if (box.rows > 1 || box.slices > 1 || at.y || at.z || memory.pitch) {
    require(box.rowBytes <= memory.pitch, "the pitch is less than the width", Status::InvalidPitchValue);
    require(x <= memory.pitch - box.rowBytes, "the copy reaches past the pitch");
    require(memory.pitch <= INT_MAX || (box.rows == 1 && box.slices == 1), "the pitch is too large");
  }
  if (box.slices > 1 || at.z)
    require(box.rows <= memory.ysize && at.y <= memory.ysize - box.rows, "the copy reaches past the height");
  Pitch pitch{memory.pitch, product(memory.pitch, memory.ysize)};
  size_t offset = product(at.z, pitch.slice) + product(at.y, pitch.row) + x;
  if (auto allocation = findAllocation(memory.ptr); allocation && allocation->type != MemoryType::Registered)
    require(offset < allocation->bytesFrom(memory.ptr), "the copy starts outside its allocation");
  return {static_cast<std::byte *>(memory.ptr) + offset, pitch};
}

CopyCommand between(const Corner &to, const Corner &from, const Extent &box) {
  return {to.address, from.address, box, to.pitch, from.pitch};
}

Corner rowsAt(const void *pointer, size_t pitch, size_t width) {
  require(width <= pitch, "the pitch is less than the width", Status::InvalidPitchValue);
  return {static_cast<std::byte *>(const_cast<void *>(pointer)), {pitch, 0}};
}

void run(const CopyCommand &copy) { streamFor(nullptr).copyAndWait(copy); }
void run(const CopyCommand &copy, hipStream_t stream) { streamFor(stream).submit(copy); }

CopyCommand toArray(hipArray_const_t to, size_t x, size_t y, const void *from, size_t pitch, const Extent &box,
                    hipMemcpyKind kind) {
  checkCopyKind(kind);
  // A single row needs no pitch.
  if (!pitch && box.rows == 1)
    pitch = box.rowBytes;
  return between(arrayOf(to).corner(x, y, 0, box), rowsAt(from, pitch, box.rowBytes), box);
}

/// The older calls take an array's rows as one run of bytes.
CopyCommand toArray(hipArray_const_t to, size_t x, size_t y, const void *from, size_t bytes, hipMemcpyKind kind) {
  checkCopyKind(kind);
  require(to, "the array is null");
  return between(arrayOf(to).run(x, y, bytes), rowsAt(from, bytes, bytes), {bytes});
}

CopyCommand reversed(const CopyCommand &copy) {
  return {const_cast<void *>(copy.from), copy.to, copy.extent, copy.fromPitch, copy.toPitch};
}

CopyCommand copyOf(const hipMemcpy3DPeerParms &copy) {
  deviceAt(copy.srcDevice);
  deviceAt(copy.dstDevice);
  return api::copyOf(hipMemcpy3DParms{copy.srcArray, copy.srcPos, copy.srcPtr, copy.dstArray, copy.dstPos, copy.dstPtr,
                                      copy.extent, hipMemcpyDefault});
}

CopyCommand copyOf(const hip_Memcpy2D &c) {
  return api::copyOf(
      runtimeFormOf({c.srcXInBytes,  c.srcY,   0, 0, c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, c.srcPitch, 0,
                     c.dstXInBytes,  c.dstY,   0, 0, c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, c.dstPitch, 0,
                     c.WidthInBytes, c.Height, 1}));
}

size_t inUnits(size_t bytes, size_t unit) {
  require(bytes % unit == 0, "a copy of an array takes whole texels");
  return bytes / unit;
}

void *pointerOf(hipMemoryType type, const void *host, void *device) {
  switch (type) {
  case hipMemoryTypeHost: return const_cast<void *>(host);
  case hipMemoryTypeArray: return nullptr;
  case hipMemoryTypeDevice:
  case hipMemoryTypeManaged:
  case hipMemoryTypeUnified: return device;
  default: fail(Status::InvalidValue, "there is no such type of memory");
  }
}

hipMemoryType typeOf(hipArray_const_t array, const void *pointer) {
  auto allocation = findAllocation(pointer);
  return array                                                  ? hipMemoryTypeArray
         : allocation && allocation->type == MemoryType::Device ? hipMemoryTypeDevice
                                                                : hipMemoryTypeHost;
}

hipMemcpyKind kindOf(hipMemoryType to, hipMemoryType from) {
  return static_cast<hipMemcpyKind>((from != hipMemoryTypeHost) * 2 + (to != hipMemoryTypeHost));
}

} // namespace

CopyCommand copyOf(const hipMemcpy3DParms &copy) {
  checkCopyKind(copy.kind);
  require(!copy.srcArray || !copy.dstArray || unitOf(copy.srcArray) == unitOf(copy.dstArray),
          "the arrays' texels differ in size");
  Extent box{product(copy.extent.width, unitOf(copy)), copy.extent.height, copy.extent.depth};
  CopyCommand command = between(cornerOf(copy.dstArray, copy.dstPtr, copy.dstPos, box),
                                cornerOf(copy.srcArray, copy.srcPtr, copy.srcPos, box), box);
  if (!box.empty())
    checkCopyEnds(command.to, command.from, copy.kind);
  return command;
}

hipMemcpy3DParms runtimeFormOf(const HIP_MEMCPY3D &copy) {
  hipMemcpy3DParms result{};
  result.srcArray = copy.srcMemoryType == hipMemoryTypeArray ? copy.srcArray : nullptr;
  result.dstArray = copy.dstMemoryType == hipMemoryTypeArray ? copy.dstArray : nullptr;
  result.srcPos = {inUnits(copy.srcXInBytes, unitOf(result.srcArray)), copy.srcY, copy.srcZ};
  result.dstPos = {inUnits(copy.dstXInBytes, unitOf(result.dstArray)), copy.dstY, copy.dstZ};
  // A pitch or height of 0 means that of the copy.
  auto pitched = [&](void *pointer, size_t pitch, size_t height) {
    return hipPitchedPtr{pointer, pitch ? pitch : copy.WidthInBytes, copy.WidthInBytes, height ? height : copy.Height};
  };
  result.srcPtr = pitched(pointerOf(copy.srcMemoryType, copy.srcHost, copy.srcDevice), copy.srcPitch, copy.srcHeight);
  result.dstPtr = pitched(pointerOf(copy.dstMemoryType, copy.dstHost, copy.dstDevice), copy.dstPitch, copy.dstHeight);
  require(std::min(result.srcArray ? SIZE_MAX : result.srcPtr.pitch,
                   result.dstArray ? SIZE_MAX : result.dstPtr.pitch) >= copy.WidthInBytes,
          "a pitch is less than the width");
  result.extent = {inUnits(copy.WidthInBytes, unitOf(result)), copy.Height, copy.Depth};
  bool unified = copy.dstMemoryType == hipMemoryTypeUnified || copy.srcMemoryType == hipMemoryTypeUnified;
  result.kind = unified ? hipMemcpyDefault : kindOf(copy.dstMemoryType, copy.srcMemoryType);
  return result;
}

HIP_MEMCPY3D driverFormOf(const hipMemcpy3DParms &c) {
  return {c.srcPos.x * unitOf(c.srcArray),
          c.srcPos.y,
          c.srcPos.z,
          0,
          typeOf(c.srcArray, c.srcPtr.ptr),
          c.srcPtr.ptr,
          c.srcPtr.ptr,
          c.srcArray,
          c.srcPtr.pitch,
          c.srcPtr.ysize,
          c.dstPos.x * unitOf(c.dstArray),
          c.dstPos.y,
          c.dstPos.z,
          0,
          typeOf(c.dstArray, c.dstPtr.ptr),
          c.dstPtr.ptr,
          c.dstPtr.ptr,
          c.dstArray,
          c.dstPtr.pitch,
          c.dstPtr.ysize,
          c.extent.width * unitOf(c),
          c.extent.height,
          c.extent.depth};
}

hipMemcpy3DParms describe(const CopyCommand &copy) {
  auto [width, rows, slices] = copy.extent;
  auto pitched = [&](const void *pointer, Pitch pitch) {
    size_t row = std::max(pitch.row, width);
    return hipPitchedPtr{const_cast<void *>(pointer), row, width, slices > 1 && row ? pitch.slice / row : rows};
  };
  return {.srcPtr = pitched(copy.from, copy.fromPitch),
          .dstPtr = pitched(copy.to, copy.toPitch),
          .extent = {width, rows, slices},
          .kind = kindOf(typeOf(nullptr, copy.to), typeOf(nullptr, copy.from))};
}

void Memcpy3D(const hipMemcpy3DParms *copy) { run(copyOf(pointee(copy))); }
void Memcpy3DAsync(const hipMemcpy3DParms *copy, hipStream_t stream) { run(copyOf(pointee(copy)), stream); }
void Memcpy3DPeer(const hipMemcpy3DPeerParms *copy) { run(copyOf(pointee(copy))); }
void Memcpy3DPeerAsync(const hipMemcpy3DPeerParms *copy, hipStream_t stream) { run(copyOf(pointee(copy)), stream); }
void MemcpyParam2D(const hip_Memcpy2D *copy) { run(copyOf(pointee(copy))); }
void MemcpyParam2DAsync(const hip_Memcpy2D *copy, hipStream_t stream) { run(copyOf(pointee(copy)), stream); }
void DrvMemcpy3D(const HIP_MEMCPY3D *copy) { run(copyOf(runtimeFormOf(pointee(copy)))); }
void DrvMemcpy3DAsync(const HIP_MEMCPY3D *copy, hipStream_t stream) {
  run(copyOf(runtimeFormOf(pointee(copy))), stream);
}

void Memcpy2DToArray(hipArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width, size_t height,
                     hipMemcpyKind kind) {
  run(toArray(to, x, y, from, pitch, {width, height}, kind));
}

void Memcpy2DToArrayAsync(hipArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
                          size_t height, hipMemcpyKind kind, hipStream_t stream) {
  run(toArray(to, x, y, from, pitch, {width, height}, kind), stream);
}

void Memcpy2DFromArray(void *to, size_t pitch, hipArray_const_t from, size_t x, size_t y, size_t width, size_t height,
                       hipMemcpyKind kind) {
  run(reversed(toArray(from, x, y, to, pitch, {width, height}, kind)));
}

void Memcpy2DFromArrayAsync(void *to, size_t pitch, hipArray_const_t from, size_t x, size_t y, size_t width,
                            size_t height, hipMemcpyKind kind, hipStream_t stream) {
  run(reversed(toArray(from, x, y, to, pitch, {width, height}, kind)), stream);
}

void Memcpy2DArrayToArray(hipArray_t to, size_t toX, size_t toY, hipArray_const_t from, size_t fromX, size_t fromY,
                          size_t width, size_t height, hipMemcpyKind kind) {
  checkCopyKind(kind);
  Extent box{width, height};
  run(between(arrayOf(to).corner(toX, toY, 0, box), arrayOf(from).corner(fromX, fromY, 0, box), box));
}

void MemcpyToArray(hipArray_t to, size_t x, size_t y, const void *from, size_t bytes, hipMemcpyKind kind) {
  run(toArray(to, x, y, from, bytes, kind));
}

void MemcpyToArrayAsync(hipArray_t to, size_t x, size_t y, const void *from, size_t bytes, hipMemcpyKind kind,
                        hipStream_t stream) {
  run(toArray(to, x, y, from, bytes, kind), stream);
}

void MemcpyFromArray(void *to, hipArray_const_t from, size_t x, size_t y, size_t bytes, hipMemcpyKind kind) {
  run(reversed(toArray(from, x, y, to, bytes, kind)));
}

void MemcpyFromArrayAsync(void *to, hipArray_const_t from, size_t x, size_t y, size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream) {
  run(reversed(toArray(from, x, y, to, bytes, kind)), stream);
}

void MemcpyHtoA(hipArray_t to, size_t offset, const void *from, size_t bytes) {
  require(to, "the array is null");
  Memcpy2DToArray(to, offset, 0, from, bytes, bytes, 1, hipMemcpyHostToDevice);
}

void MemcpyAtoH(void *to, hipArray_t from, size_t offset, size_t bytes) {
  require(from, "the array is null");
  Memcpy2DFromArray(to, bytes, from, offset, 0, bytes, 1, hipMemcpyDeviceToHost);
}

} // namespace chip::api
