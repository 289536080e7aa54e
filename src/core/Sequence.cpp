#include "core/Sequence.h"

#include "jit/Background.h"
#include "jit/Builder.h"
#include "support/Log.h"

#include <algorithm>

namespace chip {
namespace {

/// Past this a launch's own cost no longer matters.
constexpr uint64_t maxThreads = 1 << 17;
/// These bound the time and the memory that compiling takes.
constexpr size_t maxKernels = 16, maxJoints = 256;

} // namespace

struct Sequence::Joint {
  std::atomic<backend::Kernel *> kernel{nullptr};
};

/// Joints are never destroyed, so that a program that keeps rebuilding a graph compiles it once.
const Sequence::Joint *Sequence::jointOf(Device &device, std::shared_ptr<const jit::Program> program,
                                         std::vector<KernelVariant> kernels) {
  static std::mutex mutex;
  static auto *joints = new std::map<std::pair<Device *, Bytes>, Joint>;
  std::pair key(&device, encode(JitKey{.module = program->binary.hash, .sequence = kernels}));
  std::lock_guard lock(mutex);
  if (joints->size() == maxJoints && !joints->contains(key))
    return nullptr;
  auto [entry, isNew] = joints->try_emplace(key);
  if (isNew)
    jit::runInBackground([&joint = entry->second, &device, program = std::move(program), kernels = std::move(kernels)] {
      joint.kernel = device.builder().buildSequence(*program, kernels).kernel.release();
      log::info("a graph's launches of ", kernels.size(), " kernels now run as one");
    });
  return &entry->second;
}

bool Sequence::takes(const Launch &launch, const LaunchConfig &config) {
  return launch.built().shape.itemPerBlock && launch.recordable() && !config.cooperative &&
         config.grid.count() <= maxThreads / config.block.count();
}

bool Sequence::add(Launch &launch, const Function &function) {
  KernelVariant wanted{function.info().name, launch.built().variant};
  uint32_t kernel = std::ranges::find(kernels, wanted) - kernels.begin();
  if (kernel == maxKernels || (program && program != function.module().program()))
    return false;
  program = function.module().program();
  if (kernel == kernels.size())
    kernels.push_back(std::move(wanted));

  const backend::Launch &command = launch.boundTo(timeline);
  uint64_t groups = command.groups.count(), units = timeline.device().capabilities().computeUnits;
  // Two for each worker even out blocks of unequal length.
  uint32_t parts = std::min(groups, 2 * units), earlier = tasks.size();
  workers = std::max<uint32_t>(workers, std::min(groups, units));
  for (uint32_t part = 0; part < parts; part++)
    tasks.push_back({arguments.size(), kernel, earlier, static_cast<uint32_t>(groups * part / parts),
                     static_cast<uint32_t>(groups * (part + 1) / parts), command.groups.x, command.groups.y});
  arguments.insert(arguments.end(), command.argument.begin(), command.argument.end());
  return true;
}

void Sequence::close() {
  Device &device = timeline.device();
  abi::SequenceHeader header{.tasks = static_cast<uint32_t>(tasks.size()), .workers = workers};
  size_t taskBytes = std::span(tasks).size_bytes(), argumentsOffset = sizeof header + taskBytes;
  table = Buffer(device, MemoryType::Device, argumentsOffset + arguments.size());
  for (abi::SequenceTask &task : tasks)
    task.parameters += table.address() + argumentsOffset;
  device.copyNow(table.data(), &header, sizeof header);
  device.copyNow(table.data() + sizeof header, tasks.data(), taskBytes);
  device.copyNow(table.data() + argumentsOffset, arguments.data(), arguments.size());
  joint = jointOf(device, program, kernels);
}

bool Sequence::ready() const { return joint && joint->kernel; }

void Sequence::submit(backend::Queue &queue) const {
  uint64_t address = table.address();
  queue.launch({joint->kernel, {workers}, {}, {reinterpret_cast<const uint8_t *>(&address), sizeof address}});
}

} // namespace chip
