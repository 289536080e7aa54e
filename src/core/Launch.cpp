#include "core/Launch.h"

#include "core/Coherence.h"
#include "core/DeviceServices.h"
#include "core/Sanitizer.h"
#include "jit/Variants.h"
#include "support/Options.h"

#include <cstring>

namespace chip {

backend::Launch commandFor(const jit::BuiltKernel &built, const Dim3 &grid, const Dim3 &block, ByteView argument) {
  const LaunchShape &shape = built.shape;
  backend::Launch command{built.kernel.get(), shape.groups.value_or(grid), block, argument};
  if (shape.blocksPerGroup > 1)
    command.groups.x = (grid.x - 1) / shape.blocksPerGroup + 1;
  if (shape.itemPerBlock)
    command.groupSize = {};
  else if (shape.linearItems)
    command.groupSize = {static_cast<uint32_t>(block.count())};
  return command;
}

Launch::Launch(Device &device, Function &function, const LaunchConfig &config, ByteView parameters)
    : kernel(function.info()), argument(abi::launchInfoOffset(kernel.parameterBytes) + sizeof(abi::LaunchInfo)) {
  function.validate(device, config);
  require(parameters.size() >= kernel.parameterBytes, "arguments are missing");
  parameters = parameters.first(kernel.parameterBytes);
  auto sharedBytes = static_cast<uint32_t>(config.dynamicSharedBytes);
  const Dim3 &grid = config.grid, &block = config.block;
  jit::Variants &variants = function.variants(device);
  abi::LaunchInfo info{.segment = function.module().segment(device),
                       .grid = {grid.x, grid.y, grid.z},
                       .block = {block.x, block.y, block.z},
                       .dynamicSharedBytes = sharedBytes,
                       .cooperative = config.cooperative,
                       .kernel = function.number()};
  if (options().sanitizeMemory) [[unlikely]] {
    if (kernel.usesHeap)
      device.services().heapAddress();
    allocations = sanitizer::allocationTable(device);
    info.allocations = allocations->address();
  }
  uint32_t infoOffset = abi::launchInfoOffset(kernel.parameterBytes);
  std::fill(std::ranges::copy(parameters, argument.data()).out, argument.data() + infoOffset, 0);
  std::memcpy(argument.data() + infoOffset, &info, sizeof info);

  ByteView whole = argument.view();
  auto stackBytes = static_cast<uint32_t>(device.limit(Limit::StackBytes));
  const jit::BuiltKernel &built = variants.choose(
      {grid, block, sharedBytes, config.cooperative, stackBytes, allocationsAreSmall(), whole, allocationAt});
  if (allocations) [[unlikely]]
    sanitizer::noteSourceFiles(built.sourceFiles);
  if (built.shape.frameBytes) [[unlikely]] {
    uint64_t frames = device.services().framesAddress(built.shape.frameBytes);
    std::memcpy(argument.data() + infoOffset + offsetof(abi::LaunchInfo, frames), &frames, sizeof frames);
  }
  chosen = &built;
  if (built.shape.reversible) {
    // Starting where the last large launch ended, a kernel finds that one's data in the cache.
    static thread_local uint16_t backwards = 0;
    backwards ^= 1;
    std::memcpy(argument.data() + infoOffset + offsetof(abi::LaunchInfo, backwards), &backwards, sizeof backwards);
  }
  command = commandFor(built, grid, block, whole);
}

bool Launch::recordable() const { return !chosen->shape.parametersInMemory && !allocations; }

void Launch::bindServices(Timeline &timeline) {
  uint64_t services = timeline.mailbox.prepare(kernel);
  std::memcpy(argument.data() + abi::launchInfoOffset(kernel.parameterBytes) + offsetof(abi::LaunchInfo, services),
              &services, sizeof services);
}

void Launch::submit(Timeline &timeline) {
  std::optional<Retainer> retainer;
  if (allocations) [[unlikely]]
    retainer.emplace(timeline, allocations);
  if (chosen->shape.parametersInMemory) [[unlikely]]
    return submitIndirectly(timeline);
  auto lease = timeline.device().coherence().lend();
  timeline.submit("kernel", kernel.name, [&](backend::Queue &queue) {
    bindServices(timeline);
    timeline.mailbox.noteLaunch(timeline.end());
    queue.launch(command);
  });
}

void Launch::submitIndirectly(Timeline &timeline) {
  Device &device = timeline.device();
  struct Copies {
    Buffer device;
    Bytes host;
  };
  auto copies = std::make_shared<Copies>(Copies{Buffer(device, MemoryType::Device, command.argument.size())});
  uint64_t address = copies->device.address();
  Retainer retainer(timeline, copies);
  auto lease = device.coherence().lend();
  timeline.submit("kernel", kernel.name, [&](backend::Queue &queue) {
    bindServices(timeline);
    timeline.mailbox.noteLaunch(timeline.end());
    if (device.traits().sharesHostMemory) {
      std::memcpy(copies->device.data(), argument.data(), command.argument.size());
    } else {
      copies->host.assign(command.argument.begin(), command.argument.end());
      queue.copy(copies->device.data(), copies->host.data(), copies->host.size());
    }
    command.argument = {reinterpret_cast<const uint8_t *>(&address), sizeof address};
    queue.launch(command);
  });
}

const backend::Launch &Launch::boundTo(Timeline &timeline) {
  timeline.exclusively([&](backend::Queue &) { bindServices(timeline); });
  return command;
}

} // namespace chip
