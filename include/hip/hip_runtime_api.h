// HIP's host API, for any C or C++ compiler.
#pragma once

#include <hip/driver_types.h>

#include <string.h>

#define CHIP_PICK(hip, cuda) hip
#include <chip/api/begin.h>

#include <chip/api/declarations.h>

#ifdef __cplusplus
extern "C++" {
#include <chip/api/traits.h>

#include <chip/api/overloads.h>
#include <chip/api/textures.h>

template <class T> hipError_t hipHostMalloc(T **pointer, size_t bytes, unsigned flags = hipHostMallocDefault) {
  return hipHostMalloc((void **)pointer, bytes, flags);
}
}
#endif

#include <chip/api/end.h>

#define HIP_SYMBOL(symbol) symbol
