// cl_intel_unified_shared_memory.
#include "backend/OpenCL/Memory.h"

#include <cstring>
#include <mutex>
#include <unordered_map>

namespace chip::backend::opencl {
namespace {

class UsmMemory : public Memory {
public:
  using Memory::Memory;

  void *allocate(MemoryKind kind, size_t bytes) override {
    cl_int status = CL_SUCCESS;
    void *base = nullptr;
    if (kind == MemoryKind::Device)
      base = clDeviceMemAllocINTEL(context, description.device, nullptr, bytes + alignment, 0, &status);
    else if (kind == MemoryKind::Shared && hasSharedMemory)
      base = clSharedMemAllocINTEL(context, description.device, nullptr, bytes + alignment, 0, &status);
    else
      base = clHostMemAllocINTEL(context, nullptr, bytes + alignment, 0, &status);
    if (!base)
      cannotAllocate(bytes);
    std::lock_guard lock(mutex);
    return bases.emplace(aligned(base), base).first->first;
  }

  void release(void *allocation) override {
    std::unique_lock lock(mutex);
    auto node = bases.extract(allocation);
    lock.unlock();
    CL_CALL(clMemFreeINTEL, context, node ? node.mapped() : allocation);
  }

  void copy(cl_command_queue queue, void *to, const void *from, size_t bytes) override {
    CL_CALL(clEnqueueMemcpyINTEL, queue, CL_FALSE, to, from, bytes, 0, nullptr, nullptr);
  }

  // The extension has no command for it.
  void copyBox(cl_command_queue queue, const Box &box) override {
    if (!description.runsInHostMemory)
      return box.forEachRow([&](void *to, const void *from, size_t bytes) { copy(queue, to, from, bytes); });
    auto copyRows = +[](void *argument) { static_cast<Box *>(argument)->forEachRow(std::memcpy); };
    Box argument = box;
    CL_CALL(clEnqueueNativeKernel, queue, copyRows, &argument, sizeof argument, 0, nullptr, nullptr, 0, nullptr,
            nullptr);
  }

  void fill(cl_command_queue queue, void *to, ByteView pattern, size_t bytes) override {
    CL_CALL(clEnqueueMemFillINTEL, queue, to, pattern.data(), pattern.size(), bytes, 0, nullptr, nullptr);
  }

  void expose(cl_kernel kernel) override {
    // With these flags, CPU drivers walk through all allocations at each launch, to no effect.
    if (description.runsInHostMemory)
      return;
    cl_bool allowed = CL_TRUE;
    for (cl_kernel_exec_info access :
         {CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
          CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL})
      CL_CALL(clSetKernelExecInfo, kernel, access, sizeof allowed, &allowed);
  }

private:
  std::mutex mutex;
  std::unordered_map<void *, void *> bases;
  cl_platform_id platform = description.platform;
  bool hasSharedMemory =
      query<cl_ulong>(clGetDeviceInfo, description.device, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL);
  CL_EXTENSION(clDeviceMemAllocINTEL);
  CL_EXTENSION(clHostMemAllocINTEL);
  CL_EXTENSION(clSharedMemAllocINTEL);
  CL_EXTENSION(clMemFreeINTEL);
  CL_EXTENSION(clEnqueueMemcpyINTEL);
  CL_EXTENSION(clEnqueueMemFillINTEL);
};

} // namespace

std::unique_ptr<Memory> createUsmMemory(const Description &description, cl_context context) {
  return std::make_unique<UsmMemory>(description, context);
}

} // namespace chip::backend::opencl
