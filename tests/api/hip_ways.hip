// Where HIP's calls do as ROCm's do, and not as CUDA's.
// PROFILES: intel
#include "check.h"

#include <hip/hiprtc.h>

#include <functional>
#include <thread>

__device__ int variable;

namespace {

void codes() {
  hipMemPool_t pool;
  hipEvent_t event;
  unsigned flags = 0;
  CHECK_CODE(hipDeviceGetMemPool(&pool, -1), hipErrorInvalidValue);
  CHECK_OK(hipEventCreate(&event));
  CHECK_CODE(hipStreamWaitEvent(reinterpret_cast<hipStream_t>(event), event), hipErrorInvalidHandle);
  CHECK_CODE(hipModuleUnload(reinterpret_cast<hipModule_t>(event)), hipErrorNotFound);
  CHECK_CODE(hiprtcGetBitcodeSize(nullptr, nullptr), HIPRTC_ERROR_INVALID_INPUT);
  CHECK_OK(hipSetDeviceFlags(hipDeviceScheduleSpin | hipDeviceMapHost));
  CHECK(!hipGetDeviceFlags(&flags) && flags == hipDeviceScheduleSpin);
}

void captures() {
  hipStream_t stream;
  hipGraph_t empty, graph;
  hipGraphExec_t exec;
  void *memory;
  CHECK_OK(hipStreamCreate(&stream));
  CHECK_OK(hipGraphCreate(&empty, 0));
  CHECK_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  CHECK_OK(hipGraphInstantiateWithFlags(&exec, empty, 0));
  std::thread([&] { CHECK_CODE(hipStreamEndCapture(stream, &graph), hipErrorStreamCaptureWrongThread); }).join();
  CHECK_OK(hipStreamEndCapture(stream, &graph));

  // A capture that is abandoned forbids nothing any more.
  CHECK_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  CHECK_CODE(hipMalloc(&memory, 4), hipErrorStreamCaptureUnsupported);
  CHECK_OK(hipStreamDestroy(stream));
  CHECK_OK(hipMalloc(&memory, 4));
  CHECK_CODE(hipGraphInstantiateWithFlags(&exec, graph, hipGraphInstantiateFlagUpload), hipErrorInvalidValue);
}

void symbolsInNodes() {
  hipGraph_t graph;
  hipGraphNode_t in, out;
  hipGraphExec_t exec;
  int given = 5, taken = 0;
  CHECK_OK(hipGraphCreate(&graph, 0));
  // NOLINTNEXTLINE(modernize-avoid-bind): it cannot take an overloaded function
  auto add = std::bind(hipGraphAddMemcpyNodeToSymbol, &in, graph, nullptr, 0, std::placeholders::_1, &given, 4, 0,
                       hipMemcpyHostToDevice);
  CHECK_OK(add(&variable));
  CHECK_OK(hipGraphAddMemcpyNodeFromSymbol(&out, graph, &in, 1, &taken, variable, 4, 0, hipMemcpyDeviceToHost));
  CHECK_OK(hipGraphInstantiateWithFlags(&exec, graph, 0));
  CHECK(!hipGraphLaunch(exec, nullptr) && !hipDeviceSynchronize() && taken == 5);
}

void arrays() {
  hipArray_t array;
  hipMemoryType type;
  auto format = hipCreateChannelDesc<float>();
  float rows[2][4] = {};
  CHECK_OK(hipMallocArray(&array, &format, 4, 2));
  CHECK(!hipPointerGetAttribute(&type, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, array) && type == hipMemoryTypeArray);
  CHECK_OK(hipMemcpyHtoA(array, 0, rows, sizeof rows[0]));
  CHECK_CODE(hipMemcpyHtoA(array, 0, rows, sizeof rows), hipErrorInvalidValue);

  HIP_RESOURCE_DESC resource{};
  HIP_TEXTURE_DESC given{}, taken;
  hipTextureObject_t object;
  resource.res.array.hArray = array;
  CHECK_OK(hipTexObjectCreate(&object, &resource, &given, nullptr));
  CHECK(!hipTexObjectGetTextureDesc(&taken, object) && taken.flags == given.flags);
}

void hints() {
  DeviceArray<int> cell(1);
  std::vector<char> own(4096);
  int mode = -1, reachable = 0;
  CHECK_OK(hipMemRangeGetAttribute(&mode, sizeof mode, hipMemRangeAttributeCoherencyMode, cell, 4));
  CHECK(mode == hipMemRangeCoherencyModeCoarseGrain);
  CHECK_OK(hipDeviceGetAttribute(&reachable, hipDeviceAttributePageableMemoryAccess, 0));
  hipError_t expected = reachable ? hipSuccess : hipErrorInvalidValue;
  CHECK_CODE(hipMemAdvise(own.data(), own.size(), hipMemAdviseSetReadMostly, 0), expected);
  CHECK_CODE(hipMemPrefetchAsync(own.data(), own.size(), 0), expected);
  CHECK_CODE(hipStreamAttachMemAsync(nullptr, own.data(), own.size(), hipMemAttachGlobal), expected);
  CHECK_CODE(hipMemPrefetchAsync(own.data(), size_t{1} << 40, 0), hipErrorInvalidValue);
}

} // namespace

int main() {
  codes();
  captures();
  symbolsInNodes();
  arrays();
  hints();
}
