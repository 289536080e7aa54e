#include "backend/OpenCL/Kernel.h"

#include "backend/common/DriverScope.h"
#include "backend/common/Launches.h"
#include "image/DeviceAbi.h"

#include <algorithm>

namespace chip::backend::opencl {

ClKernel::ClKernel(const Description &description, Memory &memory, Owned<cl_program> source,
                   const std::string &extraFlags)
    : memory(memory), program(std::move(source)) {
  bool exact = description.info.capabilities.exactDivideSqrt && !description.takesPtx();
  std::string flags = (exact ? "-cl-fp32-correctly-rounded-divide-sqrt " : "") + extraFlags;
  try {
    CL_CALL(clBuildProgram, program.get(), 1, &description.device, flags.c_str(), nullptr, nullptr);
    kernel.reset(CL_CREATE(clCreateKernel, program.get(), abi::entryPoint));
  } catch (const Error &error) {
    std::string log = queryText(clGetProgramBuildInfo, program.get(), description.device, CL_PROGRAM_BUILD_LOG);
    throw Error(error.kind == Error::OutOfMemory ? error.kind : Error::BuildFailed, error.what() + (":\n" + log));
  }
  // NVIDIA's driver answers 256 for kernels that run with 1024.
  maxThreads = description.takesPtx() ? description.info.capabilities.maxThreadsPerGroup
                                      : query<size_t>(clGetKernelWorkGroupInfo, kernel.get(), description.device,
                                                      CL_KERNEL_WORK_GROUP_SIZE);
}

Bytes ClKernel::nativeBinary() {
  // PoCL generates its machine code only now.
  DriverScope scope;
  Bytes binary(query<size_t>(clGetProgramInfo, program.get(), CL_PROGRAM_BINARY_SIZES));
  uint8_t *data = binary.data();
  if (data && clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, sizeof data, &data, nullptr) != CL_SUCCESS)
    return {};
  return binary;
}

void ClKernel::enqueue(cl_command_queue queue, const Launch &launch, std::span<const cl_event> after, cl_event *done) {
  // Mesa runs a group that is too large, and corrupts memory.
  checkGroupSize(launch, maxThreads);
  size_t local[] = {launch.groupSize.x, launch.groupSize.y, launch.groupSize.z};
  size_t global[] = {local[0] * launch.groups.x, local[1] * launch.groups.y, local[2] * launch.groups.z};

  std::lock_guard lock(mutex);
  if (!std::ranges::equal(argument, launch.argument)) {
    CL_CALL(clSetKernelArg, kernel.get(), 0, launch.argument.size(), launch.argument.data());
    argument.assign(launch.argument.begin(), launch.argument.end());
  }
  if (uint64_t generation = memory.generation(); generation != exposedGeneration) {
    memory.expose(kernel.get());
    exposedGeneration = generation;
  }
  CL_CALL(clEnqueueNDRangeKernel, queue, kernel.get(), 3, nullptr, global, local, after.size(),
          after.empty() ? nullptr : after.data(), done);
}

} // namespace chip::backend::opencl
