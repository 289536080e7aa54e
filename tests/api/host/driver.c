// CUDA's driver API and the small headers, from C. The argument is a code object.
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <device_launch_parameters.h>
#include <hip/hip_math_constants.h>
#include <hip/hip_runtime_api.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <roctx.h>

#include <stdio.h>
#include <string.h>

#define CHECK(holds) ((holds) ? (void)0 : (printf("line %d: failed: %s\n", __LINE__, #holds), exit(1)))
#define OK(call) CHECK((call) == 0)

static CUfunction fill;
static CUstream stream;
static CUdeviceptr cells;

static int cellsAre(int a, int b, int c, int d) {
  int got[4], wanted[] = {a, b, c, d};
  OK(cuStreamSynchronize(stream));
  OK(cuMemcpyDtoH(got, cells, sizeof got));
  return !memcmp(got, wanted, sizeof got);
}

static void launches(void) {
  char step = 3;
  void *arguments[] = {&step, &cells};
  CUDA_KERNEL_NODE_PARAMS launch = {fill, 2, 1, 1, 2, 1, 1, 0, arguments, NULL};
  CUgraph graph;
  CUgraphNode node;
  CUgraphExec exec;
  OK(cuLaunchKernel(fill, 1, 1, 1, 4, 1, 1, 0, stream, arguments, NULL));
  CHECK(cellsAre(100, 103, 106, 109));
  OK(cuGraphCreate(&graph, 0));
  OK(cuGraphAddKernelNode(&node, graph, NULL, 0, &launch));
  OK(cuGraphInstantiate(&exec, graph, 0));
  OK(cuGraphLaunch(exec, stream));
  CHECK(cellsAre(100, 103, 100, 103));
  CHECK(!cuGraphKernelNodeGetParams(node, &launch) && launch.func == fill && launch.blockDimX == 2);

  const char *name;
  CHECK(!cuFuncGetName(&name, fill) && !strcmp(name, "fill"));
  CHECK(cuLaunchKernel(fill, 1, 1, 1, 4096, 1, 1, 0, stream, arguments, NULL) == CUDA_ERROR_INVALID_VALUE);
  CHECK(!cuGetErrorName(CUDA_ERROR_INVALID_VALUE, &name) && !strcmp(name, "CUDA_ERROR_INVALID_VALUE"));
  OK(cudaGetLastError()); // The runtime API does not see the driver API's errors.
}

static void copiesAndFills(CUcontext context) {
  OK(cuMemsetD2D32(cells, 8, 1, 1, 2));
  OK(cuMemsetD2D16Async(cells + 4, 8, 2, 1, 2, stream));
  OK(cuMemsetD2D8(cells + 1, 8, 1, 1, 1));
  CHECK(cellsAre(257, 2, 1, 2));
  OK(cuMemcpy(cells + 4, cells, 4));
  OK(cuMemcpyPeerAsync(cells + 12, context, cells + 8, context, 4, stream));
  OK(cuStreamWriteValue32(stream, cells, 5, 0));
  OK(cuStreamWaitValue32(stream, cells, 5, CU_STREAM_WAIT_VALUE_EQ));
  CHECK(cellsAre(5, 257, 1, 1));
  CUcontext owner;
  CHECK(!cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT, cells) && owner == context);
}

static void linkedLibrary(const char *path) {
  CUlinkState linker;
  CUlibrary library;
  CUkernel kernel;
  void *image;
  char step = 1;
  void *arguments[] = {&step, &cells};
  OK(cuLinkCreate(0, NULL, NULL, &linker));
  OK(cuLinkAddFile(linker, CU_JIT_INPUT_FATBINARY, path, 0, NULL, NULL));
  OK(cuLinkComplete(linker, &image, NULL));
  OK(cuLibraryLoadData(&library, image, NULL, NULL, 0, NULL, NULL, 0));
  OK(cuLinkDestroy(linker));
  OK(cuLibraryGetKernel(&kernel, library, "fill"));
  OK(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 4, 1, 1, 0, stream, arguments, NULL));
  CHECK(cellsAre(100, 101, 102, 103));
  OK(cuLibraryUnload(library));
}

static void annotations(void) {
  nvtxEventAttributes_t event = {.messageType = NVTX_MESSAGE_TYPE_REGISTERED};
  nvtxDomainHandle_t domain = nvtxDomainCreateA("tests");
  event.message.registered = nvtxDomainRegisterStringA(domain, "inner");
  OK(cudaProfilerStart());
  CHECK(nvtxRangePushA("outer") == 0 && nvtxDomainRangePushEx(domain, &event) == 1);
  CHECK(roctxRangePop() == 1 && nvtxRangePop() == 0 && nvtxRangePop() < 0);
  roctxRangeStop(roctxRangeStartA("overlapping"));
  OK(hipProfilerStop());
  CHECK(HIP_PI_F == 3.14159274f && CUDART_INF_F > CUDART_MAX_NORMAL_F);
}

int main(int count, char **words) {
  CUdevice device;
  CUcontext context;
  CUmodule module;
  int number = 0;
  CHECK(count == 2);
  OK(cuInit(0));
  CHECK(!cuDriverGetVersion(&number) && number == CUDA_VERSION);
  OK(cuDeviceGet(&device, 0));
  CHECK(!cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device) && number == 8);
  OK(cuDevicePrimaryCtxRetain(&context, device));
  OK(cuCtxSetCurrent(context));
  OK(cuModuleLoad(&module, words[1]));
  OK(cuModuleGetFunction(&fill, module, "fill"));
  OK(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
  OK(cuMemAlloc(&cells, 4 * sizeof(int)));
  launches();
  copiesAndFills(context);
  linkedLibrary(words[1]);
  annotations();
  OK(cuMemFree(cells));
  OK(cuModuleUnload(module));
  return 0;
}
