// How allocations are made, moved and shown to kernels: one implementation for each MemoryStrategy.
#pragma once

#include "backend/OpenCL/Description.h"
#include "backend/common/Transfers.h"

#include <atomic>

namespace chip::backend::opencl {

/// Thread-safe.
class Memory {
public:
  Memory(const Description &description, cl_context context) : description(description), context(context) {}
  virtual ~Memory() = default;

  virtual void *allocate(MemoryKind kind, size_t bytes) = 0;
  virtual void release(void *allocation) = 0;
  virtual bool coherent(MemoryKind) { return true; }

  virtual void copy(cl_command_queue queue, void *to, const void *from, size_t bytes) = 0;
  virtual void copyBox(cl_command_queue queue, const Box &box) = 0;
  /// The pattern is as AlignedFill takes it.
  virtual void fill(cl_command_queue queue, void *to, ByteView pattern, size_t bytes) = 0;
  virtual void giveToHost(cl_command_queue, void *, size_t) {}
  virtual void giveToDevice(cl_command_queue, void *) {}

  /// Lets the kernel reach every allocation. That holds for as long as generation() stays the same.
  virtual void expose(cl_kernel kernel) = 0;
  uint64_t generation() const { return changes.load(std::memory_order_acquire); }

protected:
  /// Drivers promise less, so allocations are padded by this much and start at aligned(base).
  static constexpr size_t alignment = 256;

  static void *aligned(void *base, size_t to = alignment) {
    return reinterpret_cast<void *>((reinterpret_cast<uintptr_t>(base) + to - 1) / to * to);
  }
  [[noreturn]] static void cannotAllocate(size_t bytes) {
    throw Error(Error::OutOfMemory, "the driver cannot allocate " + std::to_string(bytes) + " bytes");
  }

  const Description &description;
  cl_context context;
  std::atomic<uint64_t> changes{1};
};

std::unique_ptr<Memory> createUsmMemory(const Description &description, cl_context context);
std::unique_ptr<Memory> createSvmMemory(const Description &description, cl_context context, bool fineGrain);
std::unique_ptr<Memory> createAddressMemory(const Description &description, cl_context context);

} // namespace chip::backend::opencl
