#pragma once

#include "backend/OpenCL/Memory.h"

#include <map>
#include <mutex>

namespace chip::backend::opencl {

/// What the strategies share whose allocations are, or can be seen as, buffer objects.
class BufferMemory : public Memory {
public:
  using Memory::Memory;

  void copyBox(cl_command_queue queue, const Box &box) override;

protected:
  struct Allocation {
    /// The address of the buffer's first byte, at or before the allocation's own.
    uint8_t *base;
    /// From the allocation's own address on.
    size_t bytes;
    /// Null for SVM until a command needs one.
    Owned<cl_mem> buffer;
  };

  /// With a null buffer for ordinary host memory.
  struct Place {
    cl_mem buffer = nullptr;
    size_t offset = 0;
  };

  void add(void *address, Allocation allocation);
  Allocation remove(void *address);
  size_t sizeOf(void *address);
  bool holds(const void *address);
  Place locate(const void *address);

  /// Gives the kernel the list of all allocations.
  void declare(cl_kernel kernel, cl_kernel_exec_info list);
  /// The driver keeps it until the commands that use it have run.
  Owned<cl_mem> temporaryBuffer(size_t bytes);
  void fillHostMemory(cl_command_queue queue, void *to, ByteView pattern, size_t bytes);

private:
  Allocation *find(const void *address);
  void copyRectangle(cl_command_queue queue, const Box &box, Place to, Place from);

  std::mutex mutex;
  std::map<const uint8_t *, Allocation> allocations;
};

} // namespace chip::backend::opencl
