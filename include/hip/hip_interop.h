// The drivers' own handles, so that OpenCL, Level Zero and oneMKL code can share a stream with HIP code. It needs no
// other header of ours, so SYCL compilers can read it. A result of type int is a hipError_t.
#pragma once

#include <stdint.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/// "opencl" or "level0", for the current device; null if there is none.
const char *hipGetBackendName(void);

/// Gives the backend's name as a `const char *`, then platform, device, context and queue for OpenCL, or driver,
/// device, context, 0 and immediate command list for Level Zero. Either result may be null; `count` is only written.
/// The handles stay the runtime's.
int hipGetBackendNativeHandles(uintptr_t stream, uintptr_t *handles, int *count);

/// Takes the same handles without the name. Their device, which nothing may have used yet, becomes the current one,
/// and its null stream submits to their queue.
int hipInitFromNativeHandles(const uintptr_t *handles, int count);

/// The cl_event or ze_event_handle_t of a hipEvent_t's last record, valid until the next call for that event or its
/// destruction. Null on failure.
void *hipGetNativeEventFromHipEvent(void *event);

/// A new hipEvent_t on the current device, reached when the native event is. Null on failure. A Level Zero event must
/// outlive it.
void *hipGetHipEventFromNativeEvent(void *nativeEvent);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop
