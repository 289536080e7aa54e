// What a plugin gives the core: mechanism only, no policy. Every failure is a backend::Error.
#pragma once

#include "image/Bytes.h"
#include "image/Capabilities.h"
#include "image/Dim3.h"

#include <array>
#include <memory>
#include <stdexcept>

namespace chip::backend {

struct __attribute__((visibility("default"))) Error : std::runtime_error {
  enum Kind { OutOfMemory, OutOfResources, BuildFailed, Unsupported, DeviceLost, Driver };
  Error(Kind kind, const std::string &message) : std::runtime_error(message), kind(kind) {}
  Kind kind;
};

enum class DeviceType { Gpu, Accelerator, Cpu };

/// Best first.
enum class MemoryStrategy { Usm, FineSvm, CoarseSvm, DeviceAddress };

/// Host and Shared memory have one address for host and device.
enum class MemoryKind { Device, Host, Shared };

struct DeviceInfo {
  std::string name, vendor, platform, driverVersion;
  uint32_t platformIndex = 0;
  uint32_t vendorId = 0;
  /// All zero where the driver gives none.
  std::array<uint8_t, 16> uuid{};
  DeviceType type = DeviceType::Gpu;
  uint64_t memoryBytes = 0, maxAllocationBytes = 0, cacheBytes = 0;
  uint32_t clockKilohertz = 0;
  /// Those that the driver offers, best first.
  std::vector<MemoryStrategy> memoryStrategies;
  bool recordsCommands = false;
  /// From queries alone, with `mode` Thread or Ptx; the core applies quirks and CHIP_DISABLE.
  Capabilities capabilities;
};

/// A point in a queue. Thread-safe.
class Signal {
public:
  virtual ~Signal() = default;
  virtual bool reached() = 0;
  virtual void wait() = 0;
  /// When a timed signal was reached, on a clock that all queues of its device share.
  virtual uint64_t nanoseconds() = 0;
  /// The driver's event, for as long as this lives. May wait for gates that hold the signal's queue back.
  virtual void *nativeHandle() { throw Error(Error::Unsupported, "the signal has no native event"); }
};

/// A signal that the host gives.
class Gate : public Signal {
public:
  virtual void open() = 0;
};

/// One built entry point. Several queues may launch it at once.
class Kernel {
public:
  virtual ~Kernel() = default;
  /// What Context::load takes; empty if the driver has none to give.
  virtual Bytes nativeBinary() = 0;
  virtual uint32_t maxThreadsPerGroup() = 0;
};

struct Launch {
  Kernel *kernel;
  Dim3 groups, groupSize;
  /// The kernel's one by-value argument, copied before launch() returns. Through the addresses in it, the kernel
  /// may reach every allocation of the context.
  ByteView argument;
};

struct Pitch {
  size_t row, slice;
};

/// Takes commands, which run in order. Copies take allocations and ordinary host memory alike, but a GPU may read
/// the latter as soon as it is given the command.
class Commands {
public:
  virtual ~Commands() = default;
  virtual void copy(void *to, const void *from, size_t bytes) = 0;
  virtual void copyBox(void *to, Pitch toPitch, const void *from, Pitch fromPitch, size_t rowBytes, size_t rows,
                       size_t slices) = 0;
  /// `bytes` is a multiple of the pattern's size.
  virtual void fill(void *to, ByteView pattern, size_t bytes) = 0;
  virtual void launch(const Launch &launch) = 0;
};

/// Commands kept for replay.
class Recording : public Commands {
public:
  virtual void close() = 0;
};

/// The caller serialises calls on one queue. None of them waits for the device.
class Queue : public Commands {
public:
  /// Submits what is queued, and marks its end.
  virtual std::shared_ptr<Signal> signal(bool timed) = 0;
  /// Later commands wait for a signal of the same context.
  virtual void waitFor(const std::shared_ptr<Signal> &signal) = 0;
  /// Makes sure that what is queued starts.
  virtual void flush() = 0;
  /// Waits for what is queued. The one call that may run beside others on the same queue.
  virtual void finish() = 0;

  /// Where !Context::coherent(kind): hands a whole allocation to the host, or back to the device, in queue order.
  /// It starts with the device, and no command may touch it while the host has it.
  virtual void giveToHost(void *allocation, size_t bytes) = 0;
  virtual void giveToDevice(void *allocation) = 0;

  /// Only where DeviceInfo::recordsCommands.
  virtual std::unique_ptr<Recording> record() = 0;
  virtual void replay(Recording &recording) = 0;

  /// In the order of hip_interop.h.
  virtual std::vector<uintptr_t> nativeHandles() = 0;
};

/// An open device. Thread-safe, and outlives what it makes.
class Context {
public:
  virtual ~Context() = default;
  /// Aligned to at least 256 bytes.
  virtual void *allocate(MemoryKind kind, size_t bytes) = 0;
  virtual void release(void *allocation) = 0;
  /// Whether host and device see each other's writes to this kind at synchronisation without being handed it.
  virtual bool coherent(MemoryKind kind) = 0;

  /// `priority` is 0, or negative for more urgent.
  virtual std::unique_ptr<Queue> createQueue(int priority) = 0;
  virtual std::shared_ptr<Gate> createGate() = 0;
  /// From a driver's event of this context. Level Zero counts no references, so there it must outlive the result.
  virtual std::shared_ptr<Signal> adoptSignal(void *) { throw Error(Error::Unsupported, "no native events here"); }

  /// From SPIR-V or PTX whose entry point is abi::entryPoint. A failure's message holds the build log.
  virtual std::unique_ptr<Kernel> build(ByteView code, const std::string &extraFlags) = 0;
  virtual std::unique_ptr<Kernel> load(ByteView nativeBinary) = 0;
};

class Device {
public:
  virtual ~Device() = default;
  virtual const DeviceInfo &info() const = 0;
  virtual std::unique_ptr<Context> open(MemoryStrategy strategy) = 0;
  /// Takes what Queue::nativeHandles() gives after the name, and returns false if that is another device's. The next
  /// open() then works in that context, and its first createQueue() on that queue, unless the queue's handle is null.
  virtual bool adopt(std::span<const uintptr_t>) { return false; }
};

struct Discovery {
  std::vector<std::unique_ptr<Device>> devices;
  /// One line for each loader, driver or device that cannot be used, saying why.
  std::vector<std::string> skipped;
};

} // namespace chip::backend

/// The one export of lib/chip/libchip-opencl.so and libchip-level0.so.
extern "C" __attribute__((visibility("default"))) void chipDiscoverDevices(chip::backend::Discovery &discovery);
