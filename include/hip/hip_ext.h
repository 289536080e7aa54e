// HIP's launch with events around it.
#pragma once

#include <hip/hip_runtime.h>

#ifdef __cplusplus
template <class... Parameters, class... Arguments>
void hipExtLaunchKernelGGL(void (*kernel)(Parameters...), dim3 grid, dim3 block, uint32_t sharedBytes,
                           hipStream_t stream, hipEvent_t start, hipEvent_t stop, uint32_t flags,
                           Arguments... arguments) {
  [&](Parameters... converted) {
    void *addresses[] = {(void *)__builtin_addressof(converted)..., nullptr};
    (void)hipExtLaunchKernel((const void *)kernel, grid, block, addresses, sharedBytes, stream, start, stop, flags);
  }(arguments...);
}
#endif

#define hipHccModuleLaunchKernel hipExtModuleLaunchKernel
