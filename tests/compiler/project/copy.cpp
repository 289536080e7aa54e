// The API from a compiler that knows no kernels.
#include <cuda_runtime.h>
#include <nvml.h>

#include <cstring>

bool describesDevice() {
  cudaDeviceProp properties;
  nvmlDevice_t device;
  char busId[16], name[256];
  unsigned megahertz = 0;
  if (cudaGetDeviceProperties(&properties, 0) || cudaDeviceGetPCIBusId(busId, sizeof busId, 0) || nvmlInit() ||
      nvmlDeviceGetHandleByPciBusId(busId, &device) || nvmlDeviceGetName(device, name, sizeof name) ||
      nvmlDeviceGetClockInfo(device, NVML_CLOCK_SM, &megahertz))
    return false;
  return std::strcmp(name, properties.name) == 0 && megahertz > 0 &&
         nvmlDeviceGetHandleByIndex(1000, &device) == NVML_ERROR_INVALID_ARGUMENT;
}

int main() {
  void *memory = nullptr;
  unsigned value = 0;
  return cudaMalloc(&memory, 4) || cudaMemset(memory, 1, 4) || cudaMemcpy(&value, memory, 4, cudaMemcpyDeviceToHost) ||
         value != 0x01010101 || !describesDevice();
}
