// A Level Zero driver for tests. It poses as a discrete GPU, runs kernels on an OpenCL CPU device, and uses every
// freedom that the specification gives it. docs/level-zero.md lists its rules and settings.
#pragma once

#include "backend/Backend.h"
#include "backend/Level0/ZeTypes.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <set>

namespace chip::backend::level0 {

#define ZE_FUNCTION(name, minor, ...) ze_result_t name(__VA_ARGS__);
#include "backend/Level0/ZeFunctions.def"

constexpr uint32_t maxGroupSize = 1024, maxArgumentBytes = 2048, maxPatternBytes = 16;
constexpr uint64_t maxPlainAllocationBytes = (uint64_t{4} << 30) - 4096, memoryBytes = uint64_t{16} << 30;
/// The first is not the one that computes, so that nobody can assume it.
enum EngineGroup : uint32_t { CopyGroup, ComputeGroup, GroupCount };

/// The number in the variable ZE_TEST_`name`.
uint32_t setting(const char *name, uint32_t otherwise);
uint32_t apiMinor();
/// The device's clock, with rubbish in the bits that are not valid.
uint64_t timestamp();

/// Held by every function of the driver, and by its engines between commands.
std::mutex &driverMutex();

/// Gives up driverMutex() for a while.
struct Unlocked {
  Unlocked() { driverMutex().unlock(); }
  ~Unlocked() { driverMutex().lock(); }
};

/// The caller broke a rule. The call fails, and so does `scripts/on level0`.
struct Violation : std::logic_error {
  using logic_error::logic_error;
};

inline void demand(bool holds, const char *rule) {
  if (!holds)
    throw Violation(rule);
}

template <class Structure> Structure &checked(Structure *structure) {
  demand(structure && structure->stype == Structure::structureType, "a structure must have its stype");
  return *structure;
}

/// Prints a fault, and adds it to the file that ZE_TEST_REPORT names.
void report(const std::string &fault);
/// Reports what the validation layer only prints, and hides its table of calls where that shows no leak.
void watchValidationLayer();

struct Object : std::enable_shared_from_this<Object> {
  virtual ~Object() = default;
  /// Null for a driver.
  std::shared_ptr<Object> parent;
  unsigned children = 0;
  /// Submitted commands that refer to it and have not finished.
  unsigned pendingUses = 0;
  bool destroyed = false;

  ze_context *context();
};

void adopt(const std::shared_ptr<Object> &object, Object *parent);
bool isAlive(const Object *object);
ze_result_t destroy(Object *object);

template <class Type> Type *make(Object *parent) {
  auto object = std::make_shared<Type>();
  adopt(object, parent);
  return object.get();
}

/// The OpenCL device.
struct Processor {
  DeviceInfo info;
  std::unique_ptr<Context> context;
  std::unique_ptr<Queue> queue;
};
Processor &processor();

struct ze_driver : Object {
  std::vector<ze_device *> devices;
};

struct ze_device : Object {
  uint32_t number = 0;
};

struct ze_context : Object {};

struct Allocation : Object {
  uint32_t type = ZE_MEMORY_TYPE_UNKNOWN;
  ze_device *device = nullptr;
  uint8_t *address = nullptr, *mapping = nullptr;
  size_t bytes = 0, mappedBytes = 0;
};

/// Null for ordinary host memory.
Allocation *allocationAt(const void *address);
/// Device memory can be touched only while it is open.
void openDeviceMemory(bool open);

struct ze_event_pool : Object {
  bool hostVisible = false;
  std::vector<bool> taken;
};

struct ze_event : Object {
  uint32_t index = 0;
  bool flushesForHost = false, signalled = false, signalPending = false;
};

struct ze_module_build_log : Object {
  std::string text;
};

struct ze_module : Object {
  ze_device *device = nullptr;
  std::shared_ptr<Kernel> code;
};

struct ze_kernel : Object {
  Dim3 groupSize{0, 0, 0};
  Bytes argument;
  uint32_t indirectAccess = 0;
};

struct Command {
  enum Order {
    Free,
    /// Later commands of its list wait for it.
    Fence,
    /// It also waits for the earlier ones.
    Barrier,
  };
  Order order = Free;
  bool isKernel = false;
  std::function<void()> work;
  ze_event *signal = nullptr;
  std::vector<ze_event *> waits;
  std::vector<std::shared_ptr<Object>> uses;

  uint64_t serial = 0;
  bool running = false;
};

struct ze_command_list : Object {
  ze_device *device = nullptr;
  uint32_t group = 0;
  bool immediate = false, inOrder = false, closed = false;
  /// Recorded, or submitted and not finished.
  std::deque<std::shared_ptr<Command>> commands;
};

/// Starts the command of an immediate list, some time.
void submit(ze_command_list &list, Command command);
ze_result_t await(uint64_t timeoutNanoseconds, const std::function<bool()> &done);

} // namespace chip::backend::level0
