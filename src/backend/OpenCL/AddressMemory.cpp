// cl_ext_buffer_device_address: plain buffers, whose device addresses serve as pointers.
//
// Those addresses mean nothing to the host, so each allocation claims the same range of the host's address space.
// That keeps host pointers from being mistaken for it, and gives Host and Shared memory a mirror at the one address.
#include "backend/OpenCL/BufferMemory.h"

#include <cerrno>
#include <set>
#include <sys/mman.h>
#include <unistd.h>

namespace chip::backend::opencl {
namespace {

class AddressMemory : public BufferMemory {
public:
  using BufferMemory::BufferMemory;

  void *allocate(MemoryKind kind, size_t bytes) override {
    static const size_t page = sysconf(_SC_PAGESIZE);

    // Buffers whose range the host already uses stay alive meanwhile, so that the next one lands elsewhere.
    std::vector<Owned<cl_mem>> rejected;
    while (rejected.size() < maxAttempts) {
      const cl_mem_properties properties[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0};
      Owned<cl_mem> buffer(
          CL_CREATE(clCreateBufferWithProperties, context, properties, CL_MEM_READ_WRITE, bytes + 2 * page, nullptr));
      cl_mem_device_address_ext base = 0;
      CL_CALL(clGetMemObjectInfo, buffer.get(), CL_MEM_DEVICE_ADDRESS_EXT, sizeof base, &base, nullptr);
      void *address = aligned(reinterpret_cast<void *>(base), page);
      if (claim(address, bytes, kind)) {
        add(address, {reinterpret_cast<uint8_t *>(base), bytes, std::move(buffer)});
        return address;
      }
      rejected.push_back(std::move(buffer));
    }
    throw Error(Error::OutOfMemory, "the device's addresses are not available in the host's address space");
  }

  void release(void *allocation) override {
    Allocation removed = remove(allocation);
    std::lock_guard lock(mutex);
    if (claimed.erase(allocation))
      munmap(allocation, removed.bytes);
  }

  bool coherent(MemoryKind) override { return false; }

  void copy(cl_command_queue queue, void *to, const void *from, size_t bytes) override {
    Place target = locate(to), source = locate(from);
    if (target.buffer && source.buffer) {
      CL_CALL(clEnqueueCopyBuffer, queue, source.buffer, target.buffer, source.offset, target.offset, bytes, 0, nullptr,
              nullptr);
    } else if (target.buffer) {
      write(queue, target, from, bytes);
    } else if (source.buffer) {
      read(queue, to, source, bytes);
    } else {
      Owned<cl_mem> buffer = temporaryBuffer(bytes);
      write(queue, {buffer.get()}, from, bytes);
      read(queue, to, {buffer.get()}, bytes);
    }
  }

  void fill(cl_command_queue queue, void *to, ByteView pattern, size_t bytes) override {
    Place target = locate(to);
    if (!target.buffer)
      return fillHostMemory(queue, to, pattern, bytes);
    CL_CALL(clEnqueueFillBuffer, queue, target.buffer, pattern.data(), pattern.size(), target.offset, bytes, 0, nullptr,
            nullptr);
  }

  void giveToHost(cl_command_queue queue, void *allocation, size_t bytes) override {
    read(queue, allocation, locate(allocation), bytes);
  }

  void giveToDevice(cl_command_queue queue, void *allocation) override {
    write(queue, locate(allocation), allocation, sizeOf(allocation));
  }

  void expose(cl_kernel kernel) override { declare(kernel, CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT); }

private:
  static constexpr size_t maxAttempts = 16;

  bool claim(void *address, size_t bytes, MemoryKind kind) {
    // A CPU's buffer is its own mirror.
    if (description.info.type == DeviceType::Cpu)
      return true;
    int access = kind == MemoryKind::Device ? PROT_NONE : PROT_READ | PROT_WRITE;
    if (mmap(address, bytes, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED)
      // A range outside the host's address space needs no guard.
      return kind == MemoryKind::Device && errno != EEXIST;
    std::lock_guard lock(mutex);
    claimed.insert(address);
    return true;
  }

  static void read(cl_command_queue queue, void *to, Place from, size_t bytes) {
    CL_CALL(clEnqueueReadBuffer, queue, from.buffer, CL_FALSE, from.offset, bytes, to, 0, nullptr, nullptr);
  }

  static void write(cl_command_queue queue, Place to, const void *from, size_t bytes) {
    CL_CALL(clEnqueueWriteBuffer, queue, to.buffer, CL_FALSE, to.offset, bytes, from, 0, nullptr, nullptr);
  }

  std::mutex mutex;
  std::set<void *> claimed;
};

} // namespace

std::unique_ptr<Memory> createAddressMemory(const Description &description, cl_context context) {
  return std::make_unique<AddressMemory>(description, context);
}

} // namespace chip::backend::opencl
