#include "backend/OpenCL/BufferMemory.h"

namespace chip::backend::opencl {

void BufferMemory::add(void *address, Allocation allocation) {
  std::lock_guard lock(mutex);
  allocations.emplace(static_cast<uint8_t *>(address), std::move(allocation));
  ++changes;
}

BufferMemory::Allocation BufferMemory::remove(void *address) {
  std::lock_guard lock(mutex);
  auto node = allocations.extract(static_cast<uint8_t *>(address));
  if (!node)
    throw Error(Error::Driver, "the address to release is not that of an allocation");
  ++changes;
  return std::move(node.mapped());
}

size_t BufferMemory::sizeOf(void *address) {
  std::lock_guard lock(mutex);
  return allocations.at(static_cast<uint8_t *>(address)).bytes;
}

BufferMemory::Allocation *BufferMemory::find(const void *address) {
  auto *byte = static_cast<const uint8_t *>(address);
  auto next = allocations.upper_bound(byte);
  if (next == allocations.begin())
    return nullptr;
  auto &[start, allocation] = *std::prev(next);
  return byte < start + allocation.bytes ? &allocation : nullptr;
}

bool BufferMemory::holds(const void *address) {
  std::lock_guard lock(mutex);
  return find(address);
}

BufferMemory::Place BufferMemory::locate(const void *address) {
  std::lock_guard lock(mutex);
  Allocation *allocation = find(address);
  if (!allocation)
    return {};
  // Made from an SVM pointer, a buffer is another name for the same storage.
  if (!allocation->buffer)
    allocation->buffer.reset(CL_CREATE(clCreateBuffer, context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                       allocation->bytes + alignment, allocation->base));
  return {allocation->buffer.get(), size_t(static_cast<const uint8_t *>(address) - allocation->base)};
}

void BufferMemory::declare(cl_kernel kernel, cl_kernel_exec_info list) {
  std::lock_guard lock(mutex);
  std::vector<void *> bases;
  bases.reserve(allocations.size());
  for (auto &[address, allocation] : allocations)
    bases.push_back(allocation.base);
  cl_int status = clSetKernelExecInfo(kernel, list, bases.size() * sizeof(void *), bases.data());
  // Drivers differ on whether a list may be empty.
  if (!bases.empty())
    check(status, "clSetKernelExecInfo");
}

Owned<cl_mem> BufferMemory::temporaryBuffer(size_t bytes) {
  return Owned<cl_mem>(CL_CREATE(clCreateBuffer, context, CL_MEM_READ_WRITE, bytes, nullptr));
}

void BufferMemory::fillHostMemory(cl_command_queue queue, void *to, ByteView pattern, size_t bytes) {
  Owned<cl_mem> buffer = temporaryBuffer(bytes);
  CL_CALL(clEnqueueFillBuffer, queue, buffer.get(), pattern.data(), pattern.size(), 0, bytes, 0, nullptr, nullptr);
  CL_CALL(clEnqueueReadBuffer, queue, buffer.get(), CL_FALSE, 0, bytes, to, 0, nullptr, nullptr);
}

void BufferMemory::copyBox(cl_command_queue queue, const Box &box) {
  auto regular = [&](Pitch pitch) {
    return pitch.row >= box.rowBytes && pitch.slice >= pitch.row * box.rows && pitch.slice % pitch.row == 0;
  };
  if (regular(box.toPitch) && regular(box.fromPitch))
    return copyRectangle(queue, box, locate(box.to), locate(box.from));
  for (size_t z = 0; z < box.slices; ++z) {
    Box slice = box.slice(z);
    copyRectangle(queue, slice, locate(slice.to), locate(slice.from));
  }
}

void BufferMemory::copyRectangle(cl_command_queue queue, const Box &box, Place to, Place from) {
  // No command copies from host to host, or between two pitches within a buffer.
  if (to.buffer == from.buffer) {
    Owned<cl_mem> buffer = temporaryBuffer(box.bytes());
    Box in = box, out = box;
    in.toPitch = out.fromPitch = {box.rowBytes, box.rowBytes * box.rows};
    copyRectangle(queue, in, {buffer.get()}, from);
    copyRectangle(queue, out, to, {buffer.get()});
    return;
  }
  size_t region[] = {box.rowBytes, box.rows, box.slices};
  size_t toOrigin[] = {to.offset, 0, 0}, fromOrigin[] = {from.offset, 0, 0};
  if (!from.buffer)
    CL_CALL(clEnqueueWriteBufferRect, queue, to.buffer, CL_FALSE, toOrigin, fromOrigin, region, box.toPitch.row,
            box.toPitch.slice, box.fromPitch.row, box.fromPitch.slice, box.from, 0, nullptr, nullptr);
  else if (!to.buffer)
    CL_CALL(clEnqueueReadBufferRect, queue, from.buffer, CL_FALSE, fromOrigin, toOrigin, region, box.fromPitch.row,
            box.fromPitch.slice, box.toPitch.row, box.toPitch.slice, box.to, 0, nullptr, nullptr);
  else
    CL_CALL(clEnqueueCopyBufferRect, queue, from.buffer, to.buffer, fromOrigin, toOrigin, region, box.fromPitch.row,
            box.fromPitch.slice, box.toPitch.row, box.toPitch.slice, 0, nullptr, nullptr);
}

} // namespace chip::backend::opencl
