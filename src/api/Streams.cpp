// Streams, and the host's part in them.
#include "api/HostCall.h"
#include "api/Submission.h"
#include "core/HandleTable.h"
#include "core/Runtime.h"
#include "core/StreamSet.h"
#include "core/graph/CaptureMode.h"

#include <bit>

namespace chip::api {
namespace {

/// Hints that a stream only remembers.
void checkHint(hipLaunchAttributeID attribute) {
  require(attribute == hipStreamAttributeAccessPolicyWindow || attribute == hipStreamAttributeSynchronizationPolicy,
          "streams have no such attribute to set");
}

template <class Value> void waitForValue(hipStream_t stream, void *pointer, Value value, unsigned flags, Value mask) {
  require(flags <= hipStreamWaitValueNor, "the flags are unknown");
  streamFor(stream).submit(
      WaitValueCommand{pointer, value, mask, sizeof value, static_cast<WaitValueCommand::Comparison>(flags)});
}

Stream &awaited(hipStream_t handle) {
  Stream &stream = streamFor(handle);
  // A wait for a stream that is being captured, if only by way of the null stream, has its own errors.
  if (!stream.capture() && !(stream.kind() == StreamKind::Null && stream.device().streams().hasBlockingCapture()))
    graph::refuseUnsafeCall();
  return stream;
}

} // namespace

void StreamCreate(hipStream_t *stream) { StreamCreateWithFlags(stream, hipStreamDefault); }
void StreamCreateWithFlags(hipStream_t *stream, unsigned flags) {
  StreamCreateWithPriority(stream, flags, leastPriority);
}

void StreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority) {
  require(stream && flags <= hipStreamNonBlocking, "the result's pointer is null, or the flags are unknown");
  auto kind = flags == hipStreamNonBlocking ? StreamKind::NonBlocking : StreamKind::Blocking;
  *stream = Handles<Stream>::add<hipStream_t>(Stream::create(currentDevice(), kind, priority));
}

void DeviceGetStreamPriorityRange(int *least, int *greatest) {
  storeIfWanted(least, leastPriority);
  storeIfWanted(greatest, greatestPriority);
}

void StreamDestroy(hipStream_t stream) {
  bool builtIn = !stream || stream == hipStreamLegacy || stream == hipStreamPerThread;
  Handles<Stream>::remove(stream, builtIn ? Status::InvalidHandle : Status::Destroyed);
}

hipError_t StreamQuery(hipStream_t stream) { return awaited(stream).query() ? hipSuccess : hipErrorNotReady; }
void StreamSynchronize(hipStream_t stream) { awaited(stream).synchronize(); }

void StreamGetFlags(hipStream_t stream, unsigned *flags) {
  pointee(flags) = streamFor(stream).kind() == StreamKind::NonBlocking ? hipStreamNonBlocking : hipStreamDefault;
}

void StreamGetPriority(hipStream_t stream, int *priority) { pointee(priority) = streamFor(stream).priority(); }
void StreamGetDevice(hipStream_t stream, int *device) { pointee(device) = GetStreamDeviceId(stream); }
void StreamGetId(hipStream_t stream, unsigned long long *id) { pointee(id) = streamFor(stream).id(); }
int GetStreamDeviceId(hipStream_t stream) { return streamFor(stream).device().index(); }

void StreamSetAttribute(hipStream_t stream, hipLaunchAttributeID attribute, const hipLaunchAttributeValue *value) {
  checkHint(attribute);
  streamFor(stream).setHint(attribute, std::bit_cast<Stream::Hint>(pointee(value)));
}

void StreamGetAttribute(hipStream_t stream, hipLaunchAttributeID attribute, hipLaunchAttributeValue *value) {
  if (attribute == hipStreamAttributePriority)
    return StreamGetPriority(stream, &pointee(value).priority);
  checkHint(attribute);
  pointee(value) = std::bit_cast<hipLaunchAttributeValue>(streamFor(stream).hint(attribute));
  if (attribute == hipStreamAttributeSynchronizationPolicy && value->syncPolicy < hipSyncPolicyAuto)
    value->syncPolicy = hipSyncPolicyAuto;
}

void StreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void *userData, unsigned flags) {
  require(callback && !flags, "the callback is null, or the flags are not 0");
  Stream &target = streamFor(stream);
  target.refuseCapture("a stream callback");
  target.submit(HostCommand{
      [=, &device = target.device()] { callback(stream, static_cast<hipError_t>(device.health()), userData); }});
}

void LaunchHostFunc(hipStream_t stream, hipHostFn_t function, void *userData) {
  require(function, "the function is null");
  streamFor(stream).submit(HostCommand{HostCall{{function, userData}}});
}

void StreamWaitValue32(hipStream_t stream, void *pointer, uint32_t value, unsigned flags, uint32_t mask) {
  waitForValue(stream, pointer, value, flags, mask);
}

void StreamWaitValue64(hipStream_t stream, void *pointer, uint64_t value, unsigned flags, uint64_t mask) {
  waitForValue(stream, pointer, value, flags, mask);
}

} // namespace chip::api
