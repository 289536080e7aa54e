// HIP's other forms of copies, fills, launches and queries.
// PROFILES: intel level0
#include "check.h"

#include <cstring>

__global__ void add(int *word, int by) { *word += by; }

static void copiesAndFills() {
  DeviceArray<unsigned short> halves(8), others(8);
  unsigned short back[8] = {};
  CHECK_OK(hipMemsetD32(halves, 0x00020001, 4));
  CHECK_OK(hipMemsetD16Async(halves + 1, 0x0304, 2));
  CHECK_OK(hipMemsetD8(halves + 7, 5, 1));
  CHECK_OK(hipMemcpyDtoDAsync(others, halves, 16, nullptr));
  CHECK_OK(hipMemcpyDtoH(back, others, 16));
  CHECK(std::vector(back, back + 8) == std::vector<unsigned short>{1, 0x0304, 0x0304, 2, 1, 2, 1, 5});
  CHECK_OK(hipMemcpyHtoD(halves, back + 4, 8));
  CHECK_OK(hipMemcpyPeer(others, 0, halves, 0, 8));
  CHECK_OK(hipMemcpyWithStream(back, others, 8, hipMemcpyDeviceToHost, hipStreamPerThread));
  CHECK(back[3] == 5);
  CHECK_CODE(hipMemsetD32(halves + 1, 0, 1), hipErrorInvalidValue);
  CHECK_CODE(hipMemsetD32(halves, 0, SIZE_MAX / 2), hipErrorInvalidValue);
  CHECK_CODE(hipMemcpyHtoD(back, back + 4, 2), hipErrorInvalidValue);
}

static void launches() {
  DeviceArray<int> word(1);
  int *address = word, by = 1;
  void *arguments[] = {&address, &by};
  const auto *kernel = reinterpret_cast<const void *>(add);
  hipEvent_t start, stop;
  CHECK_OK(hipEventCreate(&start));
  CHECK_OK(hipEventCreate(&stop));
  CHECK_OK(hipExtLaunchKernel(kernel, 1, 1, arguments, 0, nullptr, start, stop, 0));
  hipLaunchConfig_t config{1, 1, 0, nullptr, nullptr, 0};
  CHECK_OK(hipLaunchKernelExC(&config, kernel, arguments));
  hipLaunchParams parameters{const_cast<void *>(kernel), 1, 1, arguments, 0, nullptr};
  CHECK_OK(hipExtLaunchMultiKernelMultiDevice(&parameters, 1, 0));
  CHECK_CODE(hipLaunchByPtr(kernel), hipErrorMissingConfiguration);
  CHECK_CODE(hipLaunchKernel(&by, 1, 1, arguments), hipErrorInvalidDeviceFunction);
  (void)hipGetLastError();
  CHECK_OK(hipConfigureCall(1, 1));
  CHECK_OK(hipSetupArgument(&address, sizeof address, 0));
  CHECK_OK(hipSetupArgument(&by, sizeof by, sizeof address));
  CHECK_OK(hipLaunchByPtr(kernel));
  auto launchingArgument = [&] { return add<<<1, 1>>>(word, 10), 100; };
  add<<<1, 1>>>(word, launchingArgument());
  CHECK(word.read()[0] == 114);
  float milliseconds = -1;
  CHECK_OK(hipEventElapsedTime(&milliseconds, start, stop));
  CHECK(milliseconds >= 0);
}

static void streamsWaitForValues() {
  hipStream_t waiting, writing;
  int least, greatest, priority;
  unsigned flags;
  CHECK_OK(hipDeviceGetStreamPriorityRange(&least, &greatest));
  CHECK_OK(hipStreamCreateWithPriority(&waiting, hipStreamNonBlocking, greatest - 5));
  CHECK_OK(hipStreamCreate(&writing));
  CHECK_OK(hipStreamGetPriority(waiting, &priority));
  CHECK_OK(hipStreamGetFlags(waiting, &flags));
  CHECK(priority == greatest && flags == hipStreamNonBlocking && hipGetStreamDeviceId(waiting) == 0);
  hipLaunchAttributeValue hint{}, remembered{};
  hint.syncPolicy = hipSyncPolicyYield;
  CHECK_OK(hipStreamSetAttribute(waiting, hipStreamAttributeSynchronizationPolicy, &hint));
  CHECK_OK(hipStreamGetAttribute(waiting, hipStreamAttributeSynchronizationPolicy, &remembered));
  CHECK(remembered.syncPolicy == hipSyncPolicyYield);

  DeviceArray<int> words(std::vector<int>(4));
  CHECK_OK(hipStreamWaitValue32(waiting, words, 2, hipStreamWaitValueGte));
  CHECK_OK(hipStreamWaitValue64(waiting, words + 2, 0x70, hipStreamWaitValueEq, 0xf0));
  add<<<1, 1, 0, waiting>>>(words, 10);
  CHECK_OK(hipStreamWriteValue32(writing, words, 5, 0));
  CHECK_OK(hipStreamSynchronize(writing));
  CHECK_CODE(hipStreamQuery(waiting), hipErrorNotReady);
  CHECK_OK(hipStreamWriteValue64(writing, words + 2, 0x173, 0));
  CHECK(words.read() == std::vector{15, 0, 0x173, 0});
  CHECK_OK(hipStreamDestroy(waiting));
  CHECK_CODE(hipStreamQuery(waiting), hipErrorContextIsDestroyed);
}

static int rangeAttribute(hipMemRangeAttribute attribute, const char *start, size_t bytes) {
  int value;
  CHECK_OK(hipMemRangeGetAttribute(&value, sizeof value, attribute, start, bytes));
  return value;
}

static void pointersAreDescribed() {
  constexpr size_t page = 4096;
  char *managed;
  CHECK_OK(hipMallocManaged(&managed, 8 * page));
  CHECK_OK(hipMemAdvise(managed, 4 * page, hipMemAdviseSetReadMostly, 0));
  CHECK_OK(hipMemAdvise(managed, 8 * page, hipMemAdviseSetAccessedBy, 0));
  CHECK_OK(hipMemPrefetchAsync(managed + 2 * page, 6 * page, hipCpuDeviceId));
  CHECK_OK(hipStreamAttachMemAsync(nullptr, managed, 0, hipMemAttachGlobal));
  CHECK(rangeAttribute(hipMemRangeAttributeReadMostly, managed + page, page) == 1);
  CHECK(rangeAttribute(hipMemRangeAttributeReadMostly, managed, 8 * page) == 0);
  CHECK(rangeAttribute(hipMemRangeAttributeAccessedBy, managed, 8 * page) == 0);
  CHECK(rangeAttribute(hipMemRangeAttributeLastPrefetchLocation, managed + 3 * page, page) == hipCpuDeviceId);
  CHECK(rangeAttribute(hipMemRangeAttributeLastPrefetchLocation, managed, 8 * page) == hipInvalidDeviceId);
  CHECK_CODE(hipMemAdvise(managed, 9 * page, hipMemAdviseSetReadMostly, 0), hipErrorInvalidValue);

  void *base;
  size_t bytes, freeBefore, freeAfter, total;
  unsigned on = 1, isManaged = 0, synchronous = 0;
  CHECK_OK(hipMemGetAddressRange(&base, &bytes, managed + 5));
  CHECK_OK(hipPointerSetAttribute(&on, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, managed));
  hipPointer_attribute wanted[] = {HIP_POINTER_ATTRIBUTE_IS_MANAGED, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS};
  void *results[] = {&isManaged, &synchronous};
  CHECK_OK(hipDrvPointerGetAttributes(2, wanted, results, managed));
  CHECK(base == managed && bytes == 8 * page && isManaged && synchronous);
  CHECK_OK(hipMemGetInfo(&freeBefore, &total));
  CHECK_OK(hipFree(managed));
  CHECK_OK(hipMemGetInfo(&freeAfter, &total));
  CHECK(freeAfter == freeBefore + bytes);
}

int main() {
  launches();
  for (auto part : {copiesAndFills, streamsWaitForValues, pointersAreDescribed}) {
    (void)hipGetLastError();
    part();
  }
}
