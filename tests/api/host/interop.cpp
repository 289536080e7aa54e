// HIP and OpenCL code on one queue, ordered through each other's events.
#include <hip/hip_interop.h>
#include <hip/hip_runtime_api.h>

#include "check.h"

#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>

#include <string>

int main() {
  cl_platform_id platform;
  cl_device_id device;
  CHECK_OK(clGetPlatformIDs(1, &platform, nullptr));
  CHECK_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  const cl_queue_properties timed[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, timed, nullptr);
  const uintptr_t ours[] = {uintptr_t(platform), uintptr_t(device), uintptr_t(context), uintptr_t(queue)};
  CHECK_OK(hipInitFromNativeHandles(ours, 4));
  CHECK_CODE(hipInitFromNativeHandles(ours, 4), hipErrorInvalidDevice);

  uintptr_t theirs[5];
  int count = 0;
  CHECK(!hipGetBackendNativeHandles(0, nullptr, &count) && count == 5 &&
        !hipGetBackendNativeHandles(0, theirs, nullptr));
  CHECK(hipGetBackendName() == std::string("opencl") && theirs[3] == ours[2] && theirs[4] == ours[3]);

  // The null stream waits behind OpenCL work in its queue, and another stream behind an OpenCL event.
  cl_event gate = clCreateUserEvent(context, nullptr);
  CHECK_OK(clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr));
  auto opened = static_cast<hipEvent_t>(hipGetHipEventFromNativeEvent(gate));
  hipStream_t stream;
  hipEvent_t done = nullptr;
  CHECK(!hipStreamCreateWithFlags(&stream, hipStreamNonBlocking) && !hipEventCreate(&done));
  CHECK(!hipStreamWaitEvent(stream, opened) && !hipEventRecord(done, stream));
  CHECK_CODE(hipStreamQuery(nullptr), hipErrorNotReady);
  CHECK_CODE(hipEventQuery(done), hipErrorNotReady);
  auto native = static_cast<cl_event>(hipGetNativeEventFromHipEvent(done));
  CHECK_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK_OK(clWaitForEvents(1, &native));
  CHECK(!hipEventQuery(done) && !hipStreamSynchronize(nullptr) && !hipEventDestroy(opened));
  CHECK(!hipGetNativeEventFromHipEvent(opened) && !hipGetHipEventFromNativeEvent(nullptr));
}
