// CCCL finds the driver API by opening NVIDIA's library. Here it finds ours, which the program is linked with.
#pragma once

#include <cuda/__cccl_config>

#include "missing.h"

#include <dlfcn.h>

// What the header includes itself must not see the macros below.
#include <cuda/std/__exception/cuda_error.h>
#include <cuda/std/limits>

template <class... Ignored> void *__chip_driver_entry(Ignored...) {
  return reinterpret_cast<void *>(&cuGetProcAddress);
}

#define dlopen __chip_driver_entry
#define dlsym __chip_driver_entry
#include_next <cuda/__driver/driver_api.h>
#undef dlsym
#undef dlopen
