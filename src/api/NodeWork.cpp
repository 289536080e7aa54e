#include "api/NodeWork.h"

#include "api/BoxCopies.h"
#include "api/Devices.h"
#include "api/HostCall.h"
#include "api/Kernels.h"
#include "api/Submission.h"
#include "core/Event.h"
#include "core/graph/Memory.h"

#include <algorithm>
#include <bit>

namespace chip::api {

namespace {

Work validated(Command command, std::any description = {}) {
  withDriverCodes([&] { validate(currentDevice(), command); });
  return Work::of(std::move(command), currentDevice(), std::move(description));
}

std::shared_ptr<Event> eventOf(hipEvent_t event) { return Handles<Event>::share(event, Status::InvalidValue); }

Device &deviceAt(const hipMemLocation &location) {
  require(location.type == hipMemLocationTypeDevice && location.id >= 0 &&
              location.id < std::ssize(Runtime::get().devices()),
          "the location is not a device");
  return api::deviceAt(location.id);
}

/// The number of a conditional node. HIP has given it to a type that hipGraphAddNode does not take.
constexpr auto conditionalType = static_cast<hipGraphNodeType>(graph::NodeType::Conditional);

Work conditional(hipConditionalNodeParams &parameters) {
  constexpr unsigned mostBodies[] = {2, 1, 1 << 16};
  auto kind = static_cast<unsigned>(parameters.type);
  require(kind < std::size(mostBodies) && parameters.size - 1 < mostBodies[kind],
          "a conditional node is an if with 1 or 2 bodies, a while with 1, or a switch with up to 65536");
  auto condition = graph::Condition::claim(parameters.handle);
  auto bodies = std::make_shared<graph::Bodies>(parameters.size);
  parameters.phGraph_out = reinterpret_cast<hipGraph_t *>(bodies->handles.data());
  return {graph::Conditional{static_cast<graph::Conditional::Kind>(kind), condition, bodies}, &condition->device()};
}

} // namespace

Work workOf(const hipKernelNodeParams &parameters) {
  Function &function = kernelOf(parameters.func);
  Bytes block(function.info().parameterBytes);
  packArguments(function, parameters.kernelParams, parameters.extra, block.data());
  LaunchConfig config{toDim3(parameters.gridDim), toDim3(parameters.blockDim), parameters.sharedMemBytes};
  return validated(LaunchCommand{function.share(), config, std::move(block)});
}

Work workOf(const hipMemcpy3DParms &parameters) { return validated(copyOf(parameters), parameters); }
Work workOf(const HIP_MEMCPY3D &parameters) { return workOf(runtimeFormOf(parameters)); }

Work workOf(const hipMemsetParams &parameters) {
  const auto &[to, pitch, value, valueBytes, width, height] = parameters;
  require(valueBytes == 1 || valueBytes == 2 || valueBytes == 4, "an element has 1, 2 or 4 bytes");
  require(width && height && width < SIZE_MAX / valueBytes, "the fill is empty or too large");
  require(height == 1 || pitch >= width * valueBytes, "the pitch is less than the width");
  return validated(FillCommand{to, value, valueBytes, {width * valueBytes, height}, {pitch, 0}});
}

Work workOf(const HIP_MEMSET_NODE_PARAMS &parameters) { return workOf(std::bit_cast<hipMemsetParams>(parameters)); }

Work workOf(const hipHostNodeParams &parameters) {
  require(parameters.fn, "the function is null");
  return validated(HostCommand{HostCall{parameters}});
}

Work workOf(hipMemAllocNodeParams &parameters) {
  const hipMemPoolProps &pool = parameters.poolProps;
  require(pool.allocType == hipMemAllocationTypePinned && pool.handleTypes == hipMemHandleTypeNone,
          "a graph allocates pinned memory that cannot be shared");
  Device &owner = deviceAt(pool.location);
  require((parameters.accessDescs || !parameters.accessDescCount) && parameters.accessDescCount <= maxDevices,
          "the list of devices with access is invalid");
  for (const hipMemAccessDesc &access : std::span(parameters.accessDescs, parameters.accessDescCount)) {
    const Device &user = deviceAt(access.location);
    require(&user == &owner || user.canAccessPeer(owner), "the device cannot reach the memory", Status::InvalidDevice);
  }
  auto memory = graph::Memory::reserve(owner, parameters.bytesize);
  parameters.dptr = memory->address();
  return {graph::Allocate{std::move(memory)}, &owner,
          std::vector(parameters.accessDescs, parameters.accessDescs + parameters.accessDescCount)};
}

Work workOf(hipGraphNodeParams &parameters) {
  switch (parameters.type) {
  case hipGraphNodeTypeKernel: return workOf(parameters.kernel);
  case hipGraphNodeTypeMemcpy: return workOf(parameters.memcpy.copyParams);
  case hipGraphNodeTypeMemset: return workOf(parameters.memset);
  case hipGraphNodeTypeHost: return workOf(parameters.host);
  case hipGraphNodeTypeGraph: return running(parameters.graph.graph);
  case hipGraphNodeTypeEmpty: return {};
  case hipGraphNodeTypeWaitEvent: return waitingFor(parameters.eventWait.event);
  case hipGraphNodeTypeEventRecord: return recording(parameters.eventRecord.event);
  case hipGraphNodeTypeMemAlloc: return workOf(parameters.alloc);
  case hipGraphNodeTypeMemFree: return freeing(parameters.free.dptr);
  case conditionalType: return conditional(parameters.conditional);
  case hipGraphNodeTypeExtSemaphoreSignal:
  case hipGraphNodeTypeExtSemaphoreWait: fail(Status::NotSupported, "external semaphores are not supported");
  default: fail(Status::InvalidValue, "there is no such type of node");
  }
}

Work copying(void *to, const void *from, size_t bytes, hipMemcpyKind kind) {
  require(bytes, "a copy node cannot be empty");
  auto [low, high] = std::minmax({reinterpret_cast<uintptr_t>(to), reinterpret_cast<uintptr_t>(from)});
  require(high - low >= bytes, "the destination and the source overlap");
  hipMemcpy3DParms parameters = describe({to, from, {bytes}});
  parameters.kind = kind;
  return workOf(parameters);
}

Work copyingToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset, hipMemcpyKind kind) {
  return copying(symbolRange(currentDevice(), symbol, bytes, offset, kind, true), from, bytes, kind);
}

Work copyingFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, hipMemcpyKind kind) {
  return copying(to, symbolRange(currentDevice(), symbol, bytes, offset, kind, false), bytes, kind);
}

Work recording(hipEvent_t event) { return {graph::RecordEvent{eventOf(event)}}; }
Work waitingFor(hipEvent_t event) { return {graph::WaitForEvent{eventOf(event)}}; }
Work running(hipGraph_t child) { return {graph::RunChild{&Graph::of(child)}}; }

Work freeing(void *pointer) {
  auto memory = graph::Memory::at(pointer);
  require(memory != nullptr, "a graph can free only what a graph allocated");
  return {graph::Release{std::move(memory)}};
}

} // namespace chip::api
