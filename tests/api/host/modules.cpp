// HIP's module API, from a compiler that knows nothing of HIP. The argument is a code object.
#include <hip/hip_ext.h>

#include "check.h"

#include <fstream>
#include <iterator>
#include <string>

namespace {

using Cells = std::vector<int>;
hipModule_t module;
hipFunction_t fill;

void loading(const char *path) {
  std::ifstream file(path, std::ios::binary);
  std::string image(std::istreambuf_iterator<char>(file), {});
  CHECK_OK(hipModuleLoad(&module, path));
  CHECK_OK(hipModuleGetFunction(&fill, module, "fill"));
  CHECK_CODE(hipModuleGetFunction(&fill, module, "absent"), hipErrorNotFound);
  CHECK_OK(hipModuleUnload(module));
  CHECK_CODE(hipModuleLaunchKernel(fill, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr), hipErrorInvalidHandle);

  char log[8] = "stale";
  hipJitOption options[] = {hipJitOptionErrorLogBuffer, hipJitOptionErrorLogBufferSizeBytes};
  void *values[] = {log, reinterpret_cast<void *>(sizeof log)};
  CHECK(!hipModuleLoadDataEx(&module, image.data(), 2, options, values) && !*log && !hipModuleUnload(module));
  CHECK_CODE(hipModuleLoad(&module, "no such file"), hipErrorFileNotFound);
  CHECK_CODE(hipModuleLoadData(&module, "no code"), hipErrorInvalidImage);
  CHECK_OK(hipModuleLoadData(&module, image.data()));
  image.assign(image.size(), 0); // The module has a copy.
  CHECK_OK(hipModuleGetFunction(&fill, module, "fill"));
  CHECK(hipKernelNameRef(fill) == std::string("fill"));
  (void)hipGetLastError();
}

void launches() {
  DeviceArray<int> cells(4);
  struct {
    char step;
    int *cells;
  } packed{1, cells};
  size_t bytes = sizeof packed;
  void *pointers[] = {&packed.step, &packed.cells};
  void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                   HIP_LAUNCH_PARAM_END};
  CHECK_OK(hipModuleLaunchKernel(fill, 2, 1, 1, 2, 1, 1, 0, nullptr, pointers, nullptr));
  CHECK(cells.read() == Cells{100, 101, 100, 101});
  packed.step = 2;
  CHECK_OK(hipModuleLaunchKernel(fill, 1, 1, 1, 2, 1, 1, 0, nullptr, nullptr, extra));
  CHECK(cells.read() == Cells{100, 102, 100, 101});

  hipDeviceptr_t bias;
  size_t size = 0;
  CHECK(!hipModuleGetGlobal(&bias, &size, module, "bias") && size == sizeof(int) && !hipMemsetD32(bias, 7, 1));
  CHECK_OK(hipModuleLaunchCooperativeKernel(fill, 1, 1, 1, 2, 1, 1, 0, nullptr, pointers));
  CHECK(cells.read() == Cells{7, 9, 100, 101});

  hipEvent_t start = nullptr, stop = nullptr;
  float milliseconds = -1;
  CHECK(!hipEventCreate(&start) && !hipEventCreate(&stop));
  CHECK_OK(hipExtModuleLaunchKernel(fill, 4, 1, 1, 2, 1, 1, 0, nullptr, nullptr, extra, start, stop));
  CHECK(cells.read() == Cells{7, 9, 7, 9} && !hipEventElapsedTime(&milliseconds, start, stop) && milliseconds >= 0);

  hipFunction_t look;
  textureReference *table = nullptr;
  CHECK(!hipModuleGetFunction(&look, module, "look") && !hipModuleGetTexRef(&table, module, "table"));
  CHECK(!hipTexRefSetFormat(table, HIP_AD_FORMAT_SIGNED_INT32, 1) &&
        !hipTexRefSetAddress(nullptr, table, cells + 2, 8));
  CHECK(!hipModuleLaunchKernel(look, 1, 1, 1, 1, 1, 1, 0, nullptr, pointers + 1, nullptr) && cells.read()[0] == 9);

  CHECK_CODE(hipModuleLaunchKernel(fill, 0, 1, 1, 1, 1, 1, 0, nullptr, pointers, nullptr), hipErrorInvalidValue);
  CHECK_CODE(hipModuleLaunchKernel(fill, 1, 1, 1, 1, 1, 1, 0, nullptr, pointers, extra), hipErrorInvalidValue);
  bytes = 8;
  CHECK_CODE(hipModuleLaunchKernel(fill, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra), hipErrorInvalidValue);
}

void occupancy() {
  int most = 0, grid = 0, block = 0, resident = 0, again = 0;
  hipFunction_t same;
  CHECK(!hipGetFuncBySymbol(&same, fill) &&
        !hipFuncGetAttribute(&most, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, same));
  CHECK(!hipModuleOccupancyMaxPotentialBlockSize(&grid, &block, fill, 0, 0) && grid > 0 && block > 0 && block <= most);
  CHECK(!hipModuleOccupancyMaxPotentialBlockSizeWithFlags(&grid, &block, fill, 0, 32, 0) && block == 32);
  CHECK(!hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&resident, fill, 32, 0) && resident > 0);
  CHECK(!hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&again, fill, 32, 0, 0) && again == resident);
}

} // namespace

int main(int count, char **words) {
  CHECK(count == 2);
  loading(words[1]);
  launches();
  occupancy();
  CHECK_OK(hipModuleUnload(module));
}
