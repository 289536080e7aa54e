// What NVRTC has beyond rtc.hip's ground.
// FLAGS: -lnvrtc -lcuda
#include "check.h"

#include <cuda.h>
#include <nvrtc.h>

#include <cstring>
#include <string>

int main() {
  // The header lies beside the program's name.
  const char *source = "#include \"inputs/twice.h\"\n"
                       "typedef unsigned long long uint64_t; typedef long long int64_t;\n"
                       "static __constant__ int offset;\n"
                       "extern \"C\" __global__ void put(uint64_t *out) { *out = twice(N) + fabsf(-1.0f) + offset; }";
  const char *options[] = {"--gpu-architecture=compute_80", "-default-device", "--define-macro=N=20", "--fmad=false"};
  nvrtcProgram program;
  CHECK_OK(nvrtcCreateProgram(&program, source, __FILE__, 0, nullptr, nullptr));
  CHECK_OK(nvrtcCompileProgram(program, 4, options));
  size_t size;
  CHECK_OK(nvrtcGetProgramLogSize(program, &size));
  CHECK(size == 1);
  CHECK_OK(nvrtcGetPTXSize(program, &size));
  std::string code(size, 0);
  CHECK_OK(nvrtcGetPTX(program, code.data()));
  CHECK_OK(nvrtcDestroyProgram(&program));
  CHECK(std::string(nvrtcGetErrorString(NVRTC_ERROR_COMPILATION)) == "NVRTC_ERROR_COMPILATION");

  DeviceArray<unsigned long long> out(1);
  void *pointer = out.data(), *arguments[] = {&pointer};
  CUmodule module;
  CUfunction function;
  CHECK(std::strlen(code.data()) + 1 == size);
  CHECK_OK(cuModuleLoadData(&module, code.data()));
  CHECK_OK(cuModuleGetFunction(&function, module, "put"));
  CUdeviceptr offset;
  CHECK_OK(cuModuleGetGlobal(&offset, nullptr, module, "offset"));
  CHECK_OK(cuMemsetD32(offset, 100, 1));
  CHECK_OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  CHECK(out.read()[0] == 141);
}
