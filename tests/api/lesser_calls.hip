// HIP's less common spellings of allocations, copies, fills and queries.
// PROFILES: intel level0
#include "check.h"

__device__ int variable;

namespace {

using Cells = std::vector<int>;

void allocations() {
  void *memory;
  size_t pitch = 0, bytes = 0;
  unsigned flags = 0;
  hipMemoryType type;
  CHECK(!hipMallocPitch(&memory, &pitch, 100, 3) && pitch >= 100);
  CHECK(!hipMemPtrGetInfo(memory, &bytes) && bytes == 3 * pitch && !hipFree(memory));
  CHECK(!hipMemAllocPitch(&memory, &pitch, 1000, 2, 4) && pitch >= 1000 && !hipFree(memory));
  CHECK_OK(hipExtMallocWithFlags(&memory, 64, hipDeviceMallocDefault));
  CHECK(!hipPointerGetAttribute(&type, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, memory) && type == hipMemoryTypeDevice);

  CHECK_OK(hipHostMalloc(&memory, 64, hipHostMallocMapped));
  CHECK(!hipHostGetFlags(&flags, memory) && flags == hipHostMallocMapped && !hipHostFree(memory));
  CHECK_OK(hipHostAlloc(&memory, 64, hipHostMallocPortable));
  CHECK(!hipHostGetFlags(&flags, memory) && flags == hipHostMallocPortable && !hipHostFree(memory));
  CHECK_OK(hipMemAllocHost(&memory, 64));
  CHECK(!hipPointerGetAttribute(&type, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, memory) && type == hipMemoryTypeHost);

  CHECK_CODE(hipHostRegister(&pitch, size_t{1} << 32, 0), hipErrorInvalidValue);
  (void)hipGetLastError();

  int readMostly = 0;
  void *result = &readMostly;
  hipMemRangeAttribute attribute = hipMemRangeAttributeReadMostly;
  CHECK(!hipMallocManaged(&memory, 4096) && !hipMemAdvise(memory, 4096, hipMemAdviseSetReadMostly, 0));
  CHECK(!hipMemRangeGetAttributes(&result, &(bytes = sizeof(int)), &attribute, 1, memory, 4096) && readMostly);
}

void pools() {
  hipMemPoolProps properties{};
  properties.allocType = hipMemAllocationTypePinned;
  properties.location = {hipMemLocationTypeDevice, 0};
  hipMemPool_t standard, made, current;
  CHECK_OK(hipDeviceGetDefaultMemPool(&standard, 0));
  CHECK_OK(hipMemPoolCreate(&made, &properties));
  CHECK(!hipDeviceGetMemPool(&current, 0) && current == standard);
  CHECK(!hipDeviceSetMemPool(0, made) && !hipDeviceGetMemPool(&current, 0) && current == made);
  hipMemAccessDesc access{properties.location, hipMemAccessFlagsProtReadWrite};
  hipMemAccessFlags granted;
  CHECK_OK(hipMemPoolSetAccess(made, &access, 1));
  CHECK(!hipMemPoolGetAccess(&granted, made, &access.location) && granted == access.flags);
}

void transfers() {
  hipStream_t stream;
  hipEvent_t event;
  int device = -1, word = 5, back = 0;
  unsigned long long id = 0, nullId = 0;
  CHECK_OK(hipStreamCreate(&stream));
  CHECK_OK(hipEventCreateWithFlags(&event, hipEventDisableTiming));
  CHECK(!hipStreamGetDevice(stream, &device) && device == 0);
  CHECK(!hipStreamGetId(stream, &id) && !hipStreamGetId(nullptr, &nullId) && id != nullId);

  DeviceArray<int> cells(5);
  void *address;
  CHECK_OK(hipGetSymbolAddress(&address, variable));
  CHECK_OK(hipMemsetD8Async(cells, 1, 2, stream));
  CHECK_OK(hipMemsetD16(cells + 1, 2, 1));
  CHECK_OK(hipMemsetD32Async(cells + 2, 3, 1, stream));
  CHECK_OK(hipMemcpyHtoDAsync(cells + 3, &word, 4, stream));
  CHECK_OK(hipMemcpyToSymbolAsync(variable, cells + 2, 4, 0, hipMemcpyDeviceToDevice, stream));
  CHECK_OK(hipMemcpyDtoD(cells + 4, address, 4));
  CHECK_OK(hipMemcpyDtoHAsync(&back, cells + 3, 4, stream));
  CHECK(!hipEventRecord(event, stream) && !hipEventSynchronize(event) && back == 5);
  CHECK(cells.read() == Cells{257, 2, 3, 5, 3});
  CHECK_OK(hipEventDestroy(event));
  CHECK_CODE(hipEventDestroy(event), hipErrorContextIsDestroyed);
}

} // namespace

int main() {
  allocations();
  pools();
  transfers();
}
