// A loaded fat binary: its kernels, and its variables on each device.
#pragma once

#include "core/Memory.h"
#include "image/Dim3.h"
#include "image/FatBinary.h"

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

namespace chip {

class Module;
namespace jit {
class Variants;
struct Program;
} // namespace jit

/// More devices than this are not listed.
constexpr size_t maxDevices = 16;

struct LaunchConfig {
  Dim3 grid, block;
  size_t dynamicSharedBytes = 0;
  bool cooperative = false;
};

class Function {
public:
  Function(Module &module, const KernelInfo &info);
  ~Function();

  Module &module() const { return owner; }
  const KernelInfo &info() const { return kernelInfo; }
  /// Keeps the module loaded.
  std::shared_ptr<Function> share();

  /// Copies each argument to its place among the info().parameterBytes at `parameters`.
  void pack(void *const *arguments, uint8_t *parameters) const;
  /// Throws what a launch with this configuration would.
  void validate(const Device &device, const LaunchConfig &config) const;
  uint32_t maxThreadsPerBlock(const Device &device) const;
  /// Blocks that one multiprocessor holds at once; 0 if such a block cannot run. Bounds a cooperative launch.
  uint32_t residentBlocks(const Device &device, uint32_t blockThreads, size_t dynamicSharedBytes) const;

  jit::Variants &variants(Device &device);
  /// Stands for the kernel in its reports, once variants() has been called.
  uint64_t number() const { return nameNumber.load(std::memory_order_relaxed); }
  static std::string nameOf(uint64_t number);

  /// What hipFuncSetAttribute stored; negative where it has not.
  std::atomic<int> maxDynamicSharedBytes{-1}, sharedCarveout{-1};
  /// The address by which the program names the kernel, if it has done so.
  std::atomic<const void *> hostName{nullptr};

private:
  Module &owner;
  const KernelInfo &kernelInfo;
  std::atomic<uint64_t> nameNumber{0};
  mutable std::atomic<bool> refusalLogged{false};
  std::array<std::atomic<jit::Variants *>, maxDevices> perDevice{};
};

struct DeviceVariable {
  void *address;
  size_t bytes;
};

class Module : public std::enable_shared_from_this<Module> {
public:
  /// Copies the bytes. Throws InvalidImage.
  static std::shared_ptr<Module> load(ByteView image);
  /// Waits for the devices that it ran on.
  ~Module();

  const Manifest &manifest() const;
  const std::shared_ptr<const jit::Program> &program() const { return code; }
  /// Null if there is none. Lives as long as the module.
  Function *findFunction(std::string_view name);
  std::optional<DeviceVariable> findVariable(Device &device, std::string_view name);
  /// Makes the __managed__ variable `name` live at `storage` on every device. Call it before the first use.
  void bindManaged(const std::string &name, DeviceVariable storage);

  /// The address of the variables on `device`, initialised at the first use and after a reset.
  uint64_t segment(Device &device);

private:
  explicit Module(std::shared_ptr<const jit::Program> code);
  void initializeSegment(Device &device);
  const VariableInfo *variableInfo(std::string_view name) const;

  struct Instance {
    /// The device's generation when the segment was initialised.
    std::atomic<uint32_t> generation{0};
    Device *device = nullptr;
    Buffer memory;
    uint64_t address = 0;
  };

  std::shared_ptr<const jit::Program> code;
  std::map<std::string_view, Function> functions;
  std::map<std::string_view, const VariableInfo *> variables;
  std::mutex mutex;
  std::map<std::string, DeviceVariable, std::less<>> managed;
  std::array<Instance, maxDevices> instances;
};

} // namespace chip
