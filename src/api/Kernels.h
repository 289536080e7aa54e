// Kernels, as the API names them.
#pragma once

#include "api/Api.h"
#include "core/Module.h"

namespace chip::api {

/// Takes a kernel's host address or a hipFunction_t. Throws `otherwise` for anything else.
Function &kernelOf(const void *kernel, Status otherwise = Status::InvalidDeviceFunction);

inline Dim3 toDim3(dim3 size) { return {size.x, size.y, size.z}; }

/// Fills the kernel's parameter block from pointers to its arguments, or from the buffer that `extra` describes.
void packArguments(const Function &function, void **arguments, void **extra, uint8_t *parameters);

/// Calls `action`, giving the code that modules and graphs have for a launch of an impossible shape.
template <class Action> void withDriverCodes(Action action) {
  try {
    action();
  } catch (Error &error) {
    if (error.status == Status::InvalidConfiguration)
      error.status = Status::InvalidValue;
    throw;
  }
}

} // namespace chip::api
