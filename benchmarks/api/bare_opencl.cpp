// The calls of calls.cu, made straight to the first OpenCL device.
#define CL_TARGET_OPENCL_VERSION 300
#include "../../tests/support/Resident.h"
#include "../Timing.h"

#include <CL/cl.h>

#include <vector>

static void require(cl_int code) {
  if (code == CL_SUCCESS)
    return;
  std::fprintf(stderr, "OpenCL error %d\n", code);
  std::exit(1);
}

int main(int count, char **words) {
  Selection selection{count, words};
  cl_platform_id platform;
  cl_device_id device;
  require(clGetPlatformIDs(1, &platform, nullptr));
  require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  cl_command_queue other = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  const char *source = "kernel void increment(global int *value, int by) { *value += by; }";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  require(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "increment", nullptr);

  void *value = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof(int), 0);
  int word = 1;
  require(clSetKernelArgSVMPointer(kernel, 0, value));
  require(clSetKernelArg(kernel, 1, sizeof word, &word));

  auto time = [&](const char *name, auto step) {
    measure(selection, name, step, [&] { require(clFinish(queue) | clFinish(other)); });
  };
  auto launch = [&](cl_command_queue on, const cl_event *after = nullptr, cl_event *done = nullptr) {
    size_t one = 1;
    require(clEnqueueNDRangeKernel(on, kernel, 1, nullptr, &one, &one, after ? 1 : 0, after, done));
  };
  auto copy = [&](void *to, const void *from, size_t size) {
    require(clEnqueueSVMMemcpy(queue, CL_TRUE, to, from, size, 0, nullptr, nullptr));
  };
  if (count > 2 && selection.includes("resident")) {
    launch(queue);
    require(clFinish(queue));
    std::printf("%ld kB resident\n", residentKilobytes());
  }
  time("launch", [&] { launch(queue); });
  time("launch_and_wait", [&] {
    launch(queue);
    require(clFinish(queue));
  });
  cl_event reply;
  launch(other, nullptr, &reply);
  time("launch_across_streams", [&] {
    cl_event event;
    launch(queue, &reply, &event);
    require(clFlush(queue) | clReleaseEvent(reply));
    launch(other, &event, &reply);
    require(clFlush(other) | clReleaseEvent(event));
  });
  time("download_4_bytes", [&] { copy(&word, value, sizeof word); });
  time("upload_4_bytes", [&] { copy(value, &word, sizeof word); });
  time("allocate_and_free_1_mib", [&] { clSVMFree(context, clSVMAlloc(context, CL_MEM_READ_WRITE, 1 << 20, 0)); });

  size_t bytes = size_t{std::max(1u, 8u * selection.scale())} << 20;
  std::vector<char> pageable(bytes, 1);
  void *large = clSVMAlloc(context, CL_MEM_READ_WRITE, bytes, 0);
  time("upload_pageable", [&] { copy(large, pageable.data(), bytes); });
  time("download_pageable", [&] { copy(pageable.data(), large, bytes); });
  char pattern = 7;
  time("memset", [&] { require(clEnqueueSVMMemFill(queue, large, &pattern, 1, bytes, 0, nullptr, nullptr)); });
}
