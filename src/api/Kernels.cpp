// The attributes and occupancy of kernels.
#include "api/Kernels.h"

#include "api/Devices.h"
#include "core/HandleTable.h"
#include "core/Registry.h"
#include "image/DeviceAbi.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace chip::api {

namespace {

size_t dynamicSharedLimit(const Function &function) {
  uint32_t limit = currentDevice().traits().maxSharedBytes;
  return limit - std::min(limit, function.info().staticSharedBytes);
}

void checkOccupancyFlags(unsigned flags) {
  require(flags <= hipOccupancyDisableCachingOverride, "the occupancy flags are unknown");
}

} // namespace

Function &kernelOf(const void *kernel, Status otherwise) {
  if (Handles<Function>::contains(kernel))
    return Handles<Function>::get(kernel);
  try {
    return registeredFunction(kernel);
  } catch (Error &error) {
    if (error.status == Status::InvalidDeviceFunction)
      error.status = otherwise;
    throw;
  }
}

void packArguments(const Function &function, void **arguments, void **extra, uint8_t *parameters) {
  if (!extra)
    return function.pack(arguments, parameters);
  require(!arguments, "the arguments are given both as pointers and in a buffer");
  const void *buffer = nullptr;
  size_t bytes = 0;
  // CUDA's list ends with null.
  for (; *extra && *extra != HIP_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == HIP_LAUNCH_PARAM_BUFFER_POINTER)
      buffer = extra[1];
    else if (*extra == HIP_LAUNCH_PARAM_BUFFER_SIZE)
      bytes = pointee(static_cast<size_t *>(extra[1]));
    else
      fail(Status::InvalidValue, "the list of extra launch parameters has an unknown entry");
  }
  std::vector<void *> pointers;
  for (const Parameter &parameter : function.info().parameters) {
    require(buffer && parameter.offset + parameter.size <= bytes, "the buffer does not hold all the arguments");
    pointers.push_back(const_cast<char *>(static_cast<const char *>(buffer)) + parameter.offset);
  }
  function.pack(pointers.data(), parameters);
}

void FuncGetAttributes(hipFuncAttributes *attributes, const void *kernel) {
  hipFuncAttributes &result = pointee(attributes);
  const Function &function = kernelOf(kernel);
  const hipDeviceProp_t &device = propertiesOf(currentDevice());
  int chosenLimit = function.maxDynamicSharedBytes;
  result = {};
  result.sharedSizeBytes = function.info().staticSharedBytes;
  result.maxThreadsPerBlock = function.maxThreadsPerBlock(currentDevice());
  // Drivers allocate registers out of our sight. This is the most that the largest block leaves each thread.
  result.numRegs = device.regsPerBlock / maxBlockSize.x;
  result.ptxVersion = result.binaryVersion = device.major * 10 + device.minor;
  result.maxDynamicSharedSizeBytes = chosenLimit < 0 ? dynamicSharedLimit(function) : chosenLimit;
  result.preferredShmemCarveout = function.sharedCarveout;
}

void FuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function) {
  int &result = pointee(value);
  kernelOf(function, Status::InvalidHandle);
  hipFuncAttributes all;
  FuncGetAttributes(&all, function);
  const int inOrder[HIP_FUNC_ATTRIBUTE_MAX] = {all.maxThreadsPerBlock,
                                               static_cast<int>(all.sharedSizeBytes),
                                               static_cast<int>(all.constSizeBytes),
                                               static_cast<int>(all.localSizeBytes),
                                               all.numRegs,
                                               all.ptxVersion,
                                               all.binaryVersion,
                                               all.cacheModeCA,
                                               all.maxDynamicSharedSizeBytes,
                                               all.preferredShmemCarveout};
  require(static_cast<unsigned>(attribute) < std::size(inOrder), "there is no such attribute");
  result = inOrder[attribute];
}

void FuncSetAttribute(const void *kernel, hipFuncAttribute attribute, int value) {
  Function &function = kernelOf(kernel);
  if (attribute == hipFuncAttributeMaxDynamicSharedMemorySize) {
    require(static_cast<size_t>(value) <= dynamicSharedLimit(function), "the device has less shared memory than that");
    function.maxDynamicSharedBytes = value;
  } else {
    require(attribute == hipFuncAttributePreferredSharedMemoryCarveout, "this attribute cannot be set");
    require(value >= hipSharedmemCarveoutDefault && value <= hipSharedmemCarveoutMaxShared,
            "a carveout is a percentage");
    function.sharedCarveout = value;
  }
}

// These two are hints that no driver takes.

void FuncSetCacheConfig(const void *kernel, hipFuncCache_t config) {
  kernelOf(kernel);
  checkConfig(config);
}

void FuncSetSharedMemConfig(const void *kernel, hipSharedMemConfig config) {
  kernelOf(kernel);
  checkConfig(config);
}

void GetFuncBySymbol(hipFunction_t *function, const void *kernel) {
  kernelOf(kernel);
  pointee(function) = static_cast<hipFunction_t>(const_cast<void *>(kernel));
}

void FuncGetName(const char **name, hipFunction_t function) { pointee(name) = KernelNameRef(function); }
const char *KernelNameRef(hipFunction_t function) { return KernelNameRefByPtr(function, nullptr); }
const char *KernelNameRefByPtr(const void *kernel, hipStream_t) { return kernelOf(kernel).info().name.c_str(); }

void OccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int blockSize, size_t sharedBytes) {
  int &result = pointee(blocks);
  const Function &function = kernelOf(kernel);
  require(blockSize > 0, "the block is empty");
  result = function.residentBlocks(currentDevice(), blockSize, sharedBytes);
}

void OccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel, int blockSize,
                                                        size_t sharedBytes, unsigned flags) {
  checkOccupancyFlags(flags);
  OccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, blockSize, sharedBytes);
}

void OccupancyMaxPotentialBlockSizeWithCallback(int *gridSize, int *blockSize, const void *kernel,
                                                size_t (*sharedBytesFor)(int), size_t sharedBytes, int blockSizeLimit) {
  require(gridSize && blockSize && blockSizeLimit >= 0, "a result is null, or the limit negative");
  const Function &function = kernelOf(kernel);
  const Device &device = currentDevice();
  int largest = function.maxThreadsPerBlock(device), bestThreads = 0;
  *gridSize = *blockSize = 0;
  for (int size = blockSizeLimit ? std::min(largest, blockSizeLimit) : largest; size > 0;
       size = (size - 1) / abi::warpSize * abi::warpSize) {
    int blocks = function.residentBlocks(device, size, sharedBytesFor ? sharedBytesFor(size) : sharedBytes);
    if (blocks * size > bestThreads) {
      bestThreads = blocks * size;
      *blockSize = size;
      *gridSize = blocks * device.capabilities().computeUnits;
    }
  }
}

void OccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, const void *kernel, size_t sharedBytes,
                                    int blockSizeLimit) {
  OccupancyMaxPotentialBlockSizeWithCallback(gridSize, blockSize, kernel, nullptr, sharedBytes, blockSizeLimit);
}

void ModuleOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize, hipFunction_t function,
                                                   size_t sharedBytes, int blockSizeLimit, unsigned flags) {
  checkOccupancyFlags(flags);
  OccupancyMaxPotentialBlockSize(gridSize, blockSize, function, sharedBytes, blockSizeLimit);
}

void OccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, const void *kernel, int blocks, int blockSize) {
  size_t &result = pointee(sharedBytes);
  const Function &function = kernelOf(kernel);
  auto fits = [&](size_t bytes) {
    return std::cmp_greater_equal(function.residentBlocks(currentDevice(), blockSize, bytes), blocks);
  };
  require(blocks > 0 && blockSize > 0 && fits(0), "a multiprocessor cannot hold that many such blocks");
  result = 0;
  for (size_t step = std::bit_floor(dynamicSharedLimit(function)); step; step /= 2)
    if (fits(result + step))
      result += step;
}

} // namespace chip::api
