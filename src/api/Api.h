// The implementation of each row of the API table, and what implementations share.
#pragma once

#include "support/Error.h"

#include <hip/driver_types.h>

#define CHIP_EXPORT __attribute__((visibility("default")))

namespace chip::api {

#define CHIP_PICK(hip, cuda) hip
#include <chip/api/begin.h>

#define CHIP_DECLARE_Call(name, parameters) __attribute__((weak)) void name parameters;
#define CHIP_DECLARE_Unsafe CHIP_DECLARE_Call
#define CHIP_DECLARE_Lookup CHIP_DECLARE_Call
#define CHIP_DECLARE_Query(name, parameters) __attribute__((weak)) hipError_t name parameters;
#define CHIP_DECLARE_Unsupported(name, parameters)
#define CHIP_FUNCTION(dialects, name, kind, parameters) CHIP_DECLARE_##kind(name, parameters)
#define CHIP_SYNONYM(...)
#define CHIP_GETTER(dialects, name, implementation, Result, parameters)                                                \
  __attribute__((weak)) Result implementation parameters;
#include <chip/api/functions.def>
#undef CHIP_FUNCTION
#undef CHIP_SYNONYM
#undef CHIP_GETTER

#include <chip/api/end.h>

/// `stream`, or hipStreamPerThread for null in a call from code compiled for per-thread default streams.
hipStream_t explicitStream(hipStream_t stream);

/// What a pointer argument points to. Throws InvalidValue for null.
template <class T> T &pointee(T *pointer) {
  require(pointer, "a pointer argument is null");
  return *pointer;
}

/// For results that the caller may decline with null.
template <class T, class Value> void storeIfWanted(T *pointer, const Value &value) {
  if (pointer)
    *pointer = value;
}

} // namespace chip::api
