// Launches of kernels that the host names by address.
#include "api/Kernels.h"
#include "api/Submission.h"
#include "api/TextureReferences.h"
#include "core/Event.h"
#include "core/HandleTable.h"
#include "core/ParameterBuffer.h"
#include "image/DeviceAbi.h"

#include <algorithm>
#include <cstring>

namespace chip::api {
namespace {

struct Configuration {
  Dim3 grid, block;
  size_t sharedBytes = 0;
  hipStream_t stream = nullptr;
};

/// A stack, since a launch's arguments may launch too. It forgets its oldest entries, which are those of launches
/// whose arguments threw.
struct PendingLaunches {
  static constexpr unsigned capacity = 32;
  Configuration configurations[capacity];
  unsigned top = 0, count = 0;

  void push(const Configuration &configuration) {
    configurations[++top % capacity] = configuration;
    count = std::min(count + 1, capacity);
  }
  Configuration pop() {
    require(count, "no launch has been configured", Status::MissingConfiguration);
    count--;
    return configurations[top-- % capacity];
  }
};

thread_local constinit PendingLaunches pending;
thread_local uint8_t argumentsSetUp[abi::maxParameterBytes];

} // namespace

void launchWithArguments(Function &function, const LaunchConfig &config, void *const *arguments, Stream &stream) {
  refreshTextureReferences();
  ParameterBuffer parameters(function.info().parameterBytes);
  function.pack(arguments, parameters.data());
  stream.launch(function, config, parameters.view());
}

void LaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes, hipStream_t stream) {
  launchWithArguments(kernelOf(kernel), {toDim3(grid), toDim3(block), sharedBytes}, arguments, streamFor(stream));
}

void LaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes,
                             hipStream_t stream) {
  launchWithArguments(kernelOf(kernel), {toDim3(grid), toDim3(block), sharedBytes, true}, arguments, streamFor(stream));
}

void LaunchKernelExC(const hipLaunchConfig_t *config, const void *kernel, void **arguments) {
  LaunchConfig chosen{toDim3(pointee(config).gridDim), toDim3(config->blockDim), config->dynamicSmemBytes};
  require(config->attrs || !config->numAttrs, "the attributes are missing");
  for (const hipLaunchAttribute &attribute : std::span(config->attrs, config->numAttrs)) {
    const auto &cluster = attribute.val.clusterDim;
    if (attribute.id == hipLaunchAttributeCooperative)
      chosen.cooperative = attribute.val.cooperative;
    else if (attribute.id == hipLaunchAttributeClusterDimension)
      require(Dim3{cluster.x, cluster.y, cluster.z}.count() <= 1, "clusters are not supported", Status::NotSupported);
  }
  launchWithArguments(kernelOf(kernel), chosen, arguments, streamFor(config->stream));
}

void ExtLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes,
                     hipStream_t stream, hipEvent_t start, hipEvent_t stop, int flags) {
  require(flags == 0 || flags == hipExtAnyOrderLaunch, "the flags are unknown");
  Event *last = stop ? &Handles<Event>::get(stop) : nullptr;
  if (start)
    Handles<Event>::get(start).record(streamFor(stream));
  LaunchKernel(kernel, grid, block, arguments, sharedBytes, stream);
  if (last)
    last->record(streamFor(stream));
}

void ExtLaunchMultiKernelMultiDevice(hipLaunchParams *launches, int count, unsigned flags) {
  require(launches && count > 0 && count <= static_cast<int>(maxDevices), "the list of launches is empty or too long");
  require(flags <= (hipCooperativeLaunchMultiDeviceNoPreSync | hipCooperativeLaunchMultiDeviceNoPostSync),
          "the flags are unknown");
  std::span list(launches, count);
  auto joinUnless = [&](unsigned flag) {
    if (flags & flag)
      return;
    std::vector<Marker> ends;
    for (const hipLaunchParams &launch : list)
      ends.push_back(streamFor(launch.stream).mark());
    for (const hipLaunchParams &launch : list)
      for (const Marker &end : ends)
        streamFor(launch.stream).wait(end);
  };
  std::set<Device *> devices;
  for (const hipLaunchParams &launch : list)
    require(devices.insert(&streamFor(launch.stream).device()).second, "two launches are on one device",
            Status::InvalidDevice);
  joinUnless(hipCooperativeLaunchMultiDeviceNoPreSync);
  for (const hipLaunchParams &launch : list)
    LaunchKernel(launch.func, launch.gridDim, launch.blockDim, launch.args, launch.sharedMem, launch.stream);
  joinUnless(hipCooperativeLaunchMultiDeviceNoPostSync);
}

void PushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, hipStream_t stream) {
  pending.push({toDim3(grid), toDim3(block), sharedBytes, explicitStream(stream)});
}

void PopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes, hipStream_t *stream) {
  Configuration last = pending.pop();
  pointee(grid) = {last.grid.x, last.grid.y, last.grid.z};
  pointee(block) = {last.block.x, last.block.y, last.block.z};
  pointee(sharedBytes) = last.sharedBytes;
  pointee(stream) = last.stream;
}

void SetupArgument(const void *argument, size_t bytes, size_t offset) {
  require(pending.count, "no launch has been configured", Status::MissingConfiguration);
  require(argument && bytes <= sizeof argumentsSetUp && offset <= sizeof argumentsSetUp - bytes,
          "the argument is null or lies past 32764 bytes");
  std::memcpy(argumentsSetUp + offset, argument, bytes);
}

void LaunchByPtr(const void *kernel) {
  Configuration last = pending.pop();
  refreshTextureReferences();
  streamFor(last.stream).launch(kernelOf(kernel), {last.grid, last.block, last.sharedBytes}, argumentsSetUp);
}

} // namespace chip::api
