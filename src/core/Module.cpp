#include "core/Module.h"

#include "core/Device.h"
#include "jit/Program.h"

#include <algorithm>
#include <cstring>

namespace chip {

/// Clang makes a __managed__ variable a pointer, and puts its initial value in a variable with this suffix.
constexpr std::string_view managedSuffix = ".managed";

std::shared_ptr<Module> Module::load(ByteView image) {
  return std::shared_ptr<Module>(new Module(std::make_shared<jit::Program>(image)));
}

Module::Module(std::shared_ptr<const jit::Program> code) : code(std::move(code)) {
  for (const KernelInfo &kernel : manifest().kernels)
    functions.try_emplace(kernel.name, *this, kernel);
  for (const VariableInfo &variable : manifest().variables)
    variables.emplace(variable.name, &variable);
}

Module::~Module() {
  for (Instance &instance : instances)
    if (instance.device)
      instance.device->drain();
}

const Manifest &Module::manifest() const { return code->binary.manifest; }

Function *Module::findFunction(std::string_view name) {
  auto found = functions.find(name);
  return found == functions.end() ? nullptr : &found->second;
}

const VariableInfo *Module::variableInfo(std::string_view name) const {
  auto found = variables.find(name);
  return found == variables.end() ? nullptr : found->second;
}

std::optional<DeviceVariable> Module::findVariable(Device &device, std::string_view name) {
  const VariableInfo *variable = variableInfo(name);
  if (!variable)
    return {};
  uint64_t base = segment(device);
  std::lock_guard lock(mutex);
  if (auto bound = managed.find(name); bound != managed.end())
    return bound->second;
  if (const VariableInfo *storage = variableInfo(concat(name, managedSuffix)))
    variable = storage;
  return DeviceVariable{reinterpret_cast<void *>(base + variable->offset), variable->size};
}

void Module::bindManaged(const std::string &name, DeviceVariable storage) {
  std::lock_guard lock(mutex);
  managed[name] = storage;
}

uint64_t Module::segment(Device &device) {
  Instance &instance = instances[device.index()];
  if (instance.generation.load(std::memory_order_acquire) != device.generation()) [[unlikely]]
    initializeSegment(device);
  return instance.address;
}

void Module::initializeSegment(Device &device) {
  std::lock_guard lock(mutex);
  Instance &instance = instances[device.index()];
  uint32_t generation = device.generation();
  if (instance.generation == generation)
    return;
  const Segment &layout = manifest().segment;
  instance.device = &device;
  if (layout.size && !instance.address) {
    instance.memory = Buffer(device, MemoryType::Device, layout.size + layout.alignment - 1);
    instance.address = (instance.memory.address() + layout.alignment - 1) & -layout.alignment;
  }

  // One image of all that is not zero, so that there is one copy however many variables there are.
  std::vector<Initializer> pointers;
  auto point = [&](uint64_t offset, uint64_t address) {
    std::memcpy(pointers.emplace_back(offset, Bytes(sizeof address)).bytes.data(), &address, sizeof address);
  };
  for (const Relocation &relocation : layout.relocations)
    point(relocation.offset, instance.address + relocation.target);
  for (const auto &[name, variable] : variables) {
    if (variable->size != sizeof(uint64_t))
      continue;
    if (auto bound = managed.find(name); bound != managed.end())
      point(variable->offset, reinterpret_cast<uintptr_t>(bound->second.address));
    else if (const VariableInfo *storage = variableInfo(concat(name, managedSuffix)))
      point(variable->offset, instance.address + storage->offset);
  }
  const std::vector<Initializer> *lists[] = {&layout.initializers, &pointers};
  uint64_t begin = layout.size, end = 0;
  for (const auto *list : lists)
    for (const Initializer &part : *list) {
      begin = std::min(begin, part.offset);
      end = std::max(end, part.offset + part.bytes.size());
    }
  auto *base = reinterpret_cast<std::byte *>(instance.address);
  if (end < begin + layout.size)
    device.zeroNow(base, layout.size);
  if (begin < end) {
    Bytes image(end - begin);
    for (const auto *list : lists)
      for (const Initializer &part : *list)
        std::ranges::copy(part.bytes, image.begin() + (part.offset - begin));
    device.copyNow(base + begin, image.data(), image.size());
  }
  instance.generation = generation;
}

} // namespace chip
