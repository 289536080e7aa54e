// The part of NVML with which programs describe their device, answered by the runtime API. It has no monitoring.
#pragma once

#include <cuda/cuda_runtime_api.h>

#include <stdio.h>

typedef enum { NVML_SUCCESS = 0, NVML_ERROR_INVALID_ARGUMENT = 2, NVML_ERROR_DRIVER_NOT_LOADED = 9 } nvmlReturn_t;
typedef enum { NVML_CLOCK_GRAPHICS, NVML_CLOCK_SM, NVML_CLOCK_MEM } nvmlClockType_t;
/// The device's number plus one.
typedef struct chipNvmlDevice *nvmlDevice_t;

#define NVML_DEVICE_NAME_BUFFER_SIZE 64

static inline const char *nvmlErrorString(nvmlReturn_t result) {
  return result == NVML_SUCCESS ? "Success" : result == NVML_ERROR_INVALID_ARGUMENT ? "Invalid Argument" : "No Device";
}

static inline nvmlReturn_t nvmlDeviceGetCount(unsigned *count) {
  if (!count)
    return NVML_ERROR_INVALID_ARGUMENT;
  return cudaGetDeviceCount((int *)count) == cudaSuccess ? NVML_SUCCESS : NVML_ERROR_DRIVER_NOT_LOADED;
}

static inline nvmlReturn_t nvmlInit(void) {
  unsigned count;
  return nvmlDeviceGetCount(&count);
}

/// The runtime stays, as it does for the rest of the API.
static inline nvmlReturn_t nvmlShutdown(void) { return NVML_SUCCESS; }

static inline nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t *device) {
  unsigned count;
  if (!device || nvmlDeviceGetCount(&count) != NVML_SUCCESS || index >= count)
    return NVML_ERROR_INVALID_ARGUMENT;
  *device = (nvmlDevice_t)((size_t)index + 1);
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char *busId, nvmlDevice_t *device) {
  int index;
  if (cudaDeviceGetByPCIBusId(&index, busId) != cudaSuccess)
    return NVML_ERROR_INVALID_ARGUMENT;
  return nvmlDeviceGetHandleByIndex((unsigned)index, device);
}

static inline nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned size) {
  struct cudaDeviceProp properties;
  if (!name || cudaGetDeviceProperties(&properties, (int)(size_t)device - 1) != cudaSuccess ||
      snprintf(name, size, "%s", properties.name) >= (int)size)
    return NVML_ERROR_INVALID_ARGUMENT;
  return NVML_SUCCESS;
}

/// The nominal rate, not the momentary one.
static inline nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned *megahertz) {
  int kilohertz;
  if (!megahertz ||
      cudaDeviceGetAttribute(&kilohertz, clock == NVML_CLOCK_MEM ? cudaDevAttrMemoryClockRate : cudaDevAttrClockRate,
                             (int)(size_t)device - 1) != cudaSuccess)
    return NVML_ERROR_INVALID_ARGUMENT;
  *megahertz = (unsigned)kilohertz / 1000;
  return NVML_SUCCESS;
}
