// Devices, their properties and settings, contexts, errors by name, and what is known of a kernel.
// PROFILES: pocl intel level0
#include "check.h"

#include <string>
#include <thread>

__global__ void __launch_bounds__(128) reverse(int *cells) {
  __shared__ int staged[128];
  staged[threadIdx.x] = threadIdx.x;
  __syncthreads();
  cells[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

namespace {

int deviceCount;
hipDeviceProp_t properties;

void library() {
  int version = 0;
  CHECK(!hipRuntimeGetVersion(&version) && version == HIP_VERSION);
  CHECK(!hipDriverGetVersion(&(version = 0)) && version == HIP_VERSION);
  const char *text = nullptr;
  CHECK(hipGetErrorName(hipErrorNotReady) == std::string("hipErrorNotReady"));
  CHECK(hipGetErrorString(hipErrorOutOfMemory) == std::string("out of memory"));
  CHECK(!hipDrvGetErrorName(hipErrorAssert, &text) && text == std::string("hipErrorAssert"));
  CHECK(!hipDrvGetErrorString(hipSuccess, &text) && text == std::string("no error"));
  CHECK_CODE(hipDrvGetErrorName(hipError_t(11), &text), hipErrorInvalidValue);
  CHECK_CODE(hipPeekAtLastError(), hipErrorInvalidValue);
  CHECK_CODE(hipExtGetLastError(), hipErrorInvalidValue);

  void *function = nullptr;
  CHECK(!hipGetProcAddress(hipApiName(1), &function, HIP_VERSION, 0) && function == (void *)hipGetLastError);
  CHECK_CODE(hipGetProcAddress("malloc", &function, HIP_VERSION, 0), hipErrorNotFound);
  CHECK_OK(hipGetLastError());
}

void identity(int index) {
  hipDevice_t device;
  hipUUID uuid;
  char text[256];
  int major = 0, minor = 1, value = 0;
  size_t bytes = 0;
  CHECK_OK(hipDeviceGet(&device, index));
  CHECK_OK(hipGetDeviceProperties(&properties, index));
  CHECK(!hipDeviceGetName(text, sizeof text, device) && *text && text == std::string(properties.name));
  CHECK(!hipDeviceGetName(text, 3, device) && std::string(text).size() == 2);
  CHECK(!hipDeviceComputeCapability(&major, &minor, device) && major == 8 && minor == 0);
  CHECK(!hipDeviceTotalMem(&bytes, device) && bytes && bytes == properties.totalGlobalMem);
  CHECK(!hipDeviceGetUuid(&uuid, device) && std::string(uuid.bytes, 16) != std::string(16, 0));
  CHECK(!hipDeviceGetAttribute(&value, hipDeviceAttributeWarpSize, index) && value == 32);
  CHECK(!hipDeviceGetAttribute(&value, hipDeviceAttributeMultiprocessorCount, index) && value > 0);
  CHECK_OK(hipDeviceGetPCIBusId(text, sizeof text, index));
  CHECK(!hipDeviceGetByPCIBusId(&value, text) && value == index);
  CHECK(!hipChooseDevice(&value, &properties) && value <= index);
  CHECK_CODE(hipDeviceGetAttribute(&value, hipDeviceAttribute_t(9999), index), hipErrorInvalidValue);
  CHECK_CODE(hipGetDeviceProperties(&properties, deviceCount), hipErrorInvalidDevice);
}

void settings() {
  unsigned flags = 0;
  size_t limit = 0;
  hipFuncCache_t cache;
  hipSharedMemConfig banks;
  CHECK_OK(hipSetDeviceFlags(hipDeviceScheduleYield));
  CHECK(!hipGetDeviceFlags(&flags) && flags == hipDeviceScheduleYield);
  CHECK_CODE(hipSetDeviceFlags(hipDeviceScheduleYield | hipDeviceScheduleSpin), hipErrorInvalidValue);
  CHECK_OK(hipDeviceSetLimit(hipLimitMallocHeapSize, 1 << 20));
  CHECK(!hipDeviceGetLimit(&limit, hipLimitMallocHeapSize) && limit == 1 << 20);
  CHECK_CODE(hipDeviceGetLimit(&limit, hipLimitDevRuntimeSyncDepth), hipErrorUnsupportedLimit);
  CHECK_OK(hipDeviceSetCacheConfig(hipFuncCachePreferL1));
  CHECK(!hipCtxGetCacheConfig(&cache) && cache == hipFuncCachePreferL1);
  CHECK_OK(hipCtxSetCacheConfig(hipFuncCachePreferShared));
  CHECK(!hipDeviceGetCacheConfig(&cache) && cache == hipFuncCachePreferShared);
  CHECK_OK(hipDeviceSetSharedMemConfig(hipSharedMemBankSizeEightByte));
  CHECK(!hipCtxGetSharedMemConfig(&banks) && banks == hipSharedMemBankSizeEightByte);
  CHECK_OK(hipCtxSetSharedMemConfig(hipSharedMemBankSizeDefault));
  CHECK(!hipDeviceGetSharedMemConfig(&banks) && banks == hipSharedMemBankSizeFourByte);
}

hipCtx_t currentContext() {
  hipCtx_t context;
  CHECK_OK(hipCtxGetCurrent(&context));
  return context;
}

void contexts() {
  int last = deviceCount - 1, device = -1, active = 0, version = 0;
  unsigned flags = 0;
  hipCtx_t primary, made, popped;
  CHECK_OK(hipDevicePrimaryCtxRetain(&primary, 0));
  CHECK(currentContext() == primary);
  CHECK_OK(hipCtxSetCurrent(primary));
  CHECK_OK(hipCtxCreate(&made, hipDeviceMapHost, last));
  CHECK(currentContext() == made && !hipCtxGetDevice(&device) && device == last);
  CHECK(!hipCtxGetFlags(&flags) && flags == hipDeviceMapHost && !hipCtxGetApiVersion(made, &version) && version);
  std::thread([&] { CHECK(currentContext() == primary); }).join();
  CHECK(!hipCtxPopCurrent(&popped) && popped == made && !hipGetDevice(&device) && device == 0);
  CHECK_OK(hipCtxPushCurrent(made));
  CHECK_OK(hipCtxSynchronize());
  CHECK_OK(hipCtxDestroy(made));
  CHECK(currentContext() == primary);
  CHECK_CODE(hipCtxPushCurrent(made), hipErrorInvalidContext);
  CHECK(!hipCtxPopCurrent(nullptr) && !currentContext());
  CHECK(!hipSetValidDevices(&last, 1) && !hipGetDevice(&device) && device == last);
  CHECK(!hipSetDevice(0) && currentContext() == primary);

  CHECK_OK(hipDevicePrimaryCtxSetFlags(0, hipDeviceScheduleSpin));
  CHECK(!hipDevicePrimaryCtxGetState(0, &flags, &active) && flags == hipDeviceScheduleSpin && active);
  CHECK_OK(hipDevicePrimaryCtxRelease(0));
  CHECK_CODE(hipDevicePrimaryCtxRelease(0), hipErrorInvalidContext);
}

void peers() {
  int reaches = 1, supported = -1;
  CHECK(!hipDeviceCanAccessPeer(&reaches, 0, 0) && !reaches);
  CHECK_CODE(hipDeviceEnablePeerAccess(0, 0), hipErrorInvalidDevice);
  if (deviceCount < 2)
    return;
  hipCtx_t peer;
  CHECK_OK(hipDevicePrimaryCtxRetain(&peer, 1));
  CHECK_OK(hipDeviceCanAccessPeer(&reaches, 0, 1));
  CHECK(!hipDeviceGetP2PAttribute(&supported, hipDevP2PAttrAccessSupported, 0, 1) && supported == reaches);
  CHECK_CODE(hipCtxEnablePeerAccess(peer, 0), reaches ? hipSuccess : hipErrorPeerAccessUnsupported);
  CHECK_CODE(hipDeviceDisablePeerAccess(1), reaches ? hipSuccess : hipErrorPeerAccessNotEnabled);
  CHECK_CODE(hipCtxDisablePeerAccess(peer), hipErrorPeerAccessNotEnabled);
}

void kernels() {
  hipFuncAttributes attributes;
  CHECK_OK(hipFuncSetAttribute(reverse, hipFuncAttributeMaxDynamicSharedMemorySize, 1024));
  CHECK_OK(hipFuncSetCacheConfig(reverse, hipFuncCachePreferShared));
  CHECK_OK(hipFuncSetSharedMemConfig(reverse, hipSharedMemBankSizeFourByte));
  CHECK_OK(hipFuncGetAttributes(&attributes, reverse));
  CHECK(attributes.maxThreadsPerBlock == 128 && attributes.sharedSizeBytes == 512);
  CHECK(attributes.maxDynamicSharedSizeBytes == 1024);
  CHECK_CODE(hipFuncSetAttribute(reverse, hipFuncAttributeMaxDynamicSharedMemorySize, 1 << 30), hipErrorInvalidValue);
  CHECK_CODE(hipFuncGetAttributes(&attributes, &deviceCount), hipErrorInvalidDeviceFunction);
  CHECK(hipKernelNameRefByPtr((const void *)reverse, nullptr) == std::string("_Z7reversePi"));

  int grid = 0, block = 0, resident = 0;
  size_t spare = 0;
  CHECK(!hipOccupancyMaxPotentialBlockSize(&grid, &block, reverse, 0, 96) && block <= 96 && block > 0);
  CHECK_OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&resident, reverse, block, 0));
  CHECK(resident > 0 && grid == resident * properties.multiProcessorCount);
  CHECK(!hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&resident, reverse, 256, 0, 0) && !resident);
  CHECK(!hipOccupancyAvailableDynamicSMemPerBlock(&spare, reverse, 1, 64) &&
        spare == properties.sharedMemPerBlockOptin - 512);
  auto perThread = [](int threads) { return (properties.sharedMemPerBlockOptin - 512) / 64 * threads; };
  CHECK(!hipOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &block, reverse, perThread) && block == 64);

  (void)hipGetLastError();
  DeviceArray<int> cells(128);
  reverse<<<1, block, spare>>>(cells);
  CHECK(cells.read()[0] == 63);
}

void resets() {
  for (auto reset : {+[] { return hipDeviceReset(); }, +[] { return hipDevicePrimaryCtxReset(0); }}) {
    void *memory;
    hipArray_t array;
    auto format = hipCreateChannelDesc<float>();
    CHECK_OK(hipMalloc(&memory, 64));
    CHECK_OK(hipMallocArray(&array, &format, 8));
    CHECK_OK(reset());
    CHECK_CODE(hipFree(memory), hipErrorInvalidValue);
    CHECK(hipFreeArray(array) != hipSuccess);
  }
}

} // namespace

int main() {
  setenv("POCL_DEVICES", "cpu cpu", 1);
  CHECK_OK(hipInit(0));
  CHECK_OK(hipGetDeviceCount(&deviceCount));
  library();
  for (int index = deviceCount - 1; index >= 0; --index)
    identity(index);
  settings();
  contexts();
  peers();
  kernels();
  resets();
}
