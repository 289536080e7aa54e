// What the null stream means in the call in progress.
#include "api/Boundary.h"

namespace chip::api {

static thread_local bool perThreadDefault = false;

void PerThreadDefault::set(bool perThread) { perThreadDefault = perThread; }

hipStream_t explicitStream(hipStream_t stream) { return !stream && perThreadDefault ? hipStreamPerThread : stream; }

} // namespace chip::api
