// Shared virtual memory, of fine or coarse grain.
#include "backend/OpenCL/BufferMemory.h"

namespace chip::backend::opencl {
namespace {

class SvmMemory : public BufferMemory {
public:
  SvmMemory(const Description &description, cl_context context, bool fineGrain)
      : BufferMemory(description, context), fineGrain(fineGrain) {}

  void *allocate(MemoryKind kind, size_t bytes) override {
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
    if (fineGrain && kind != MemoryKind::Device) {
      flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER;
      if (query<cl_ulong>(clGetDeviceInfo, description.device, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_ATOMICS)
        flags |= CL_MEM_SVM_ATOMICS;
    }
    void *base = clSVMAlloc(context, flags, bytes + alignment, 0);
    if (!base)
      cannotAllocate(bytes);
    add(aligned(base), {static_cast<uint8_t *>(base), bytes});
    return aligned(base);
  }

  void release(void *allocation) override {
    // The buffer made from it goes first.
    void *base = remove(allocation).base;
    clSVMFree(context, base);
  }

  bool coherent(MemoryKind) override { return fineGrain; }

  void copy(cl_command_queue queue, void *to, const void *from, size_t bytes) override {
    CL_CALL(clEnqueueSVMMemcpy, queue, CL_FALSE, to, from, bytes, 0, nullptr, nullptr);
  }

  void fill(cl_command_queue queue, void *to, ByteView pattern, size_t bytes) override {
    if (!holds(to))
      return fillHostMemory(queue, to, pattern, bytes);
    CL_CALL(clEnqueueSVMMemFill, queue, to, pattern.data(), pattern.size(), bytes, 0, nullptr, nullptr);
  }

  void giveToHost(cl_command_queue queue, void *allocation, size_t bytes) override {
    CL_CALL(clEnqueueSVMMap, queue, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, allocation, bytes, 0, nullptr, nullptr);
  }

  void giveToDevice(cl_command_queue queue, void *allocation) override {
    CL_CALL(clEnqueueSVMUnmap, queue, allocation, 0, nullptr, nullptr);
  }

  void expose(cl_kernel kernel) override {
    if (!(fineGrain && description.runsInHostMemory))
      declare(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS);
  }

private:
  bool fineGrain;
};

/// NVIDIA's driver has one address space: kernels reach undeclared SVM, and mapped buffers at their host addresses.
class NvidiaMemory : public SvmMemory {
public:
  NvidiaMemory(const Description &description, cl_context context)
      : SvmMemory(description, context, false),
        mapper(CL_CREATE(clCreateCommandQueue, context, description.device, 0)) {}

  void *allocate(MemoryKind kind, size_t bytes) override {
    if (kind != MemoryKind::Host)
      return SvmMemory::allocate(kind, bytes);
    Owned<cl_mem> buffer(CL_CREATE(clCreateBuffer, context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr));
    void *address = CL_CREATE(clEnqueueMapBuffer, mapper.get(), buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                              bytes, 0, nullptr, nullptr);
    std::lock_guard lock(mutex);
    pinned.emplace(address, std::move(buffer));
    return address;
  }

  void release(void *allocation) override {
    std::unique_lock lock(mutex);
    auto node = pinned.extract(allocation);
    lock.unlock();
    if (!node)
      return SvmMemory::release(allocation);
    CL_CALL(clEnqueueUnmapMemObject, mapper.get(), node.mapped().get(), allocation, 0, nullptr, nullptr);
    CL_CALL(clFinish, mapper.get());
  }

  bool coherent(MemoryKind kind) override { return kind == MemoryKind::Host; }
  void expose(cl_kernel) override {}

private:
  Owned<cl_command_queue> mapper;
  std::mutex mutex;
  std::map<void *, Owned<cl_mem>> pinned;
};

} // namespace

std::unique_ptr<Memory> createSvmMemory(const Description &description, cl_context context, bool fineGrain) {
  if (description.takesPtx())
    return std::make_unique<NvidiaMemory>(description, context);
  return std::make_unique<SvmMemory>(description, context, fineGrain);
}

} // namespace chip::backend::opencl
