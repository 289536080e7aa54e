// The OpenCL plugin's devices and contexts.
#include "backend/OpenCL/Kernel.h"
#include "backend/OpenCL/Platforms.h"
#include "backend/OpenCL/Queue.h"
#include "backend/common/DriverScope.h"

#include <limits>
#include <utility>

namespace chip::backend::opencl {
namespace {

std::unique_ptr<Memory> createMemory(const Description &description, cl_context context, MemoryStrategy strategy) {
  if (strategy == MemoryStrategy::Usm)
    return createUsmMemory(description, context);
  if (strategy == MemoryStrategy::DeviceAddress)
    return createAddressMemory(description, context);
  return createSvmMemory(description, context, strategy == MemoryStrategy::FineSvm);
}

/// A program's own objects. Either may be null.
struct Adopted {
  Owned<cl_context> context;
  Owned<cl_command_queue> queue;
};

class ClContext : public Context {
public:
  // The device implies the platform, which a loader would refuse by name if it had not found that platform itself.
  ClContext(Description device, MemoryStrategy strategy, Adopted adopted)
      : description(std::move(device)),
        context(adopted.context ? adopted.context.release()
                                : CL_CREATE(clCreateContext, nullptr, 1, &description.device, nullptr, nullptr)),
        memory(createMemory(description, context.get(), strategy)), firstQueue(std::move(adopted.queue)) {}

  void *allocate(MemoryKind kind, size_t bytes) override {
    // Also keeps padding from overflowing.
    if (bytes > std::numeric_limits<size_t>::max() / 2)
      throw Error(Error::OutOfMemory, "no address space holds " + std::to_string(bytes) + " bytes");
    return memory->allocate(kind, bytes);
  }
  void release(void *allocation) override { memory->release(allocation); }
  bool coherent(MemoryKind kind) override { return memory->coherent(kind); }

  std::unique_ptr<Queue> createQueue(int priority) override {
    std::lock_guard lock(mutex);
    return opencl::createQueue(description, context.get(), *memory, priority, std::move(firstQueue));
  }
  std::shared_ptr<Gate> createGate() override { return opencl::createGate(context.get()); }
  std::shared_ptr<Signal> adoptSignal(void *event) override {
    return opencl::adoptSignal(context.get(), static_cast<cl_event>(event));
  }

  std::unique_ptr<Kernel> build(ByteView code, const std::string &extraFlags) override {
    DriverScope scope;
    cl_int status = CL_SUCCESS;
    cl_program program = description.takesPtx()
                             ? fromBinary(code, status)
                             : clCreateProgramWithIL(context.get(), code.data(), code.size(), &status);
    return finishBuild(program, status, extraFlags);
  }

  std::unique_ptr<Kernel> load(ByteView nativeBinary) override {
    DriverScope scope;
    cl_int status = CL_SUCCESS;
    cl_program program = fromBinary(nativeBinary, status);
    return finishBuild(program, status, "");
  }

private:
  cl_program fromBinary(ByteView binary, cl_int &status) {
    // A driver may read PTX up to a zero byte.
    std::string terminated(binary.begin(), binary.end());
    auto *data = reinterpret_cast<const uint8_t *>(terminated.c_str());
    size_t size = binary.size();
    return clCreateProgramWithBinary(context.get(), 1, &description.device, &size, &data, nullptr, &status);
  }

  std::unique_ptr<Kernel> finishBuild(cl_program program, cl_int status, const std::string &extraFlags) {
    if (!program)
      throw Error(Error::BuildFailed, "the driver refused the code with OpenCL error " + std::to_string(status));
    return std::make_unique<ClKernel>(description, *memory, Owned<cl_program>(program), extraFlags);
  }

  Description description;
  Owned<cl_context> context;
  std::unique_ptr<Memory> memory;
  std::mutex mutex;
  Owned<cl_command_queue> firstQueue;
};

class ClDevice : public Device {
public:
  explicit ClDevice(Description description) : description(std::move(description)) {}

  const DeviceInfo &info() const override { return description.info; }

  std::unique_ptr<Context> open(MemoryStrategy strategy) override {
    DriverScope scope;
    return std::make_unique<ClContext>(description, strategy, std::exchange(adopted, {}));
  }

  bool adopt(std::span<const uintptr_t> handles) override {
    if (handles.size() < 4 || handles[1] != reinterpret_cast<uintptr_t>(description.device))
      return false;
    auto *context = reinterpret_cast<cl_context>(handles[2]);
    auto *queue = reinterpret_cast<cl_command_queue>(handles[3]);
    if (queue &&
        (query<cl_ulong>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
      throw Error(Error::Unsupported, "a stream needs a queue that runs in order");
    CL_CALL(clRetainContext, context);
    Adopted next{Owned<cl_context>(context)};
    if (queue)
      CL_CALL(clRetainCommandQueue, queue);
    next.queue.reset(queue);
    adopted = std::move(next);
    return true;
  }

private:
  Description description;
  Adopted adopted;
};

void addDevices(cl_platform_id platform, uint32_t platformIndex, Discovery &discovery) {
  std::string platformName = queryText(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  cl_uint count = 0;
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0) {
    discovery.skipped.push_back("OpenCL platform " + platformName + ": it has no device");
    return;
  }
  std::vector<cl_device_id> devices(count);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr);
  for (cl_device_id device : devices) {
    try {
      Description description = describe(platform, device);
      description.info.platformIndex = platformIndex;
      discovery.devices.push_back(std::make_unique<ClDevice>(std::move(description)));
    } catch (const Error &error) {
      discovery.skipped.push_back("OpenCL device " + queryText(clGetDeviceInfo, device, CL_DEVICE_NAME) + " of " +
                                  platformName + ": " + error.what());
    }
  }
}

} // namespace
} // namespace chip::backend::opencl

void chipDiscoverDevices(chip::backend::Discovery &discovery) {
  using namespace chip::backend;
  DriverScope scope;
  uint32_t platformIndex = 0;
  for (cl_platform_id platform : opencl::findPlatforms(discovery.skipped))
    opencl::addDevices(platform, platformIndex++, discovery);
}
