#include "Simulator.h"

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <random>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>
#include <utility>

using namespace chip;
using namespace chip::backend;

namespace simulator {
namespace {

std::atomic<long> callsUntilFailure{-1}, objects{0}, kernels{0};
std::atomic<Error::Kind> failureKind;
std::atomic<bool> struck{false};

void mayFail() {
  if (callsUntilFailure.fetch_sub(1, std::memory_order_relaxed) != 0)
    return;
  struck = true;
  throw Error(failureKind, "an injected failure");
}

void insist(bool holds, const char *rule) {
  if (holds)
    return;
  std::printf("the core broke a rule of Backend.h: %s\n", rule);
  std::fflush(stdout);
  std::_Exit(1);
}

struct Counted {
  Counted() { objects++; }
  Counted(const Counted &) = delete;
  ~Counted() { objects--; }
};

/// Calls that wait or release take effect before they fail, as they do on a device that is lost.
class Flag : public Gate, Counted {
public:
  void set() {
    std::lock_guard lock(mutex);
    time = std::chrono::steady_clock::now().time_since_epoch().count();
    changed.notify_all();
  }
  uint64_t await() {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return time; });
    return time;
  }

  bool reached() override {
    std::lock_guard lock(mutex);
    return time && (mayFail(), true);
  }
  void wait() override { await(), mayFail(); }
  uint64_t nanoseconds() override { return mayFail(), await(); }
  void open() override { set(), mayFail(); }

private:
  std::mutex mutex;
  std::condition_variable changed;
  uint64_t time = 0;
};

class Memory {
public:
  explicit Memory(DeviceIndex index) : index(index) {}

  bool coherent(MemoryKind kind) const { return index == Cpu || (index == DiscreteGpu && kind == MemoryKind::Host); }

  void *allocate(MemoryKind kind, size_t bytes) {
    auto map = [&](bool usable) {
      int access = usable ? PROT_READ | PROT_WRITE : PROT_NONE;
      return static_cast<uint8_t *>(mmap(nullptr, bytes, access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    };
    uint8_t *address = map(coherent(kind) || kind != MemoryKind::Device);
    std::lock_guard lock(mutex);
    blocks[address] = {coherent(kind) ? address : map(true), bytes};
    objects++;
    return address;
  }

  void release(void *address) {
    std::lock_guard lock(mutex);
    auto node = blocks.extract(static_cast<uint8_t *>(address));
    insist(!node.empty(), "only allocations are released");
    if (node.mapped().storage != address)
      munmap(node.mapped().storage, node.mapped().bytes);
    munmap(address, node.mapped().bytes);
    objects--;
  }

  /// Where the device finds `address`.
  template <class T> T *resolve(T *address, bool fromKernel = false) {
    auto *byte = static_cast<uint8_t *>(const_cast<void *>(static_cast<const void *>(address)));
    std::lock_guard lock(mutex);
    if (auto entry = blocks.upper_bound(byte); entry != blocks.begin())
      if (--entry; byte < entry->first + entry->second.bytes) {
        // Queued work still runs after a hand-over has failed.
        insist(!entry->second.withHost || struck, "no command touches what the host has");
        return static_cast<T *>(static_cast<void *>(entry->second.storage + (byte - entry->first)));
      }
    insist(!fromKernel || index == Cpu, "kernels reach only allocations");
    return address;
  }

  /// The core reads that GPU's buffers while kernels write them, and copes with either order. After a failure, the
  /// contents of memory do not matter.
  std::unique_lock<std::mutex> takeTurn() {
    return index == AddressGpu || struck ? std::unique_lock(turn) : std::unique_lock<std::mutex>();
  }

  void hand(void *address, bool toHost) {
    auto myTurn = takeTurn();
    std::lock_guard lock(mutex);
    Block &block = blocks.at(static_cast<uint8_t *>(address));
    if (std::exchange(block.withHost, toHost) != toHost && std::memcmp(address, block.storage, block.bytes) != 0)
      std::memcpy(toHost ? address : block.storage, toHost ? block.storage : address, block.bytes);
  }

private:
  struct Block {
    uint8_t *storage;
    size_t bytes;
    bool withHost = false;
  };
  DeviceIndex index;
  std::mutex mutex, turn;
  std::map<uint8_t *, Block> blocks;
};

using Task = std::function<void()>;

template <class Base> class TaskMaker : public Base {
public:
  explicit TaskMaker(Memory &memory) : memory(memory) {}

  void copy(void *to, const void *from, size_t bytes) override { copyBox(to, {}, from, {}, bytes, 1, 1); }

  void copyBox(void *to, Pitch toPitch, const void *from, Pitch fromPitch, size_t rowBytes, size_t rows,
               size_t slices) override {
    add([=, this] {
      auto turn = memory.takeTurn();
      auto *target = static_cast<uint8_t *>(memory.resolve(to));
      const auto *source = static_cast<const uint8_t *>(memory.resolve(from));
      for (size_t z = 0; z < slices; z++)
        for (size_t y = 0; y < rows; y++)
          std::memmove(target + z * toPitch.slice + y * toPitch.row, source + z * fromPitch.slice + y * fromPitch.row,
                       rowBytes);
    });
  }

  void fill(void *to, ByteView pattern, size_t bytes) override {
    add([=, this, unit = Bytes(pattern.begin(), pattern.end())] {
      auto turn = memory.takeTurn();
      auto *target = static_cast<uint8_t *>(memory.resolve(to));
      for (size_t done = 0; done < bytes; done += unit.size())
        std::memcpy(target + done, unit.data(), unit.size());
    });
  }

  void launch(const Launch &launch) override {
    Mix mix;
    std::memcpy(&mix, launch.argument.data(), sizeof mix);
    add([mix, &memory = memory] {
      auto turn = memory.takeTurn();
      unsigned *to = memory.resolve(mix.to, true);
      *to = *to * 31 + *memory.resolve(mix.from, true) + mix.salt;
    });
  }

protected:
  virtual void add(Task task) = 0;
  Memory &memory;
};

struct Tape : TaskMaker<Recording>, Counted {
  using TaskMaker::TaskMaker;
  void add(Task task) override { mayFail(), tasks.push_back(std::move(task)); }
  void close() override { mayFail(); }
  std::vector<Task> tasks;
};

class ThreadQueue : public TaskMaker<Queue> {
public:
  explicit ThreadQueue(Memory &memory)
      : TaskMaker(memory), thread([this](const std::stop_token &stop) { serve(stop); }) {}

  std::shared_ptr<Signal> signal(bool) override { return mayFail(), end(); }
  void waitFor(const std::shared_ptr<Signal> &signal) override {
    add([signal] { static_cast<Flag &>(*signal).await(); });
  }
  void flush() override { mayFail(); }
  void finish() override { end()->wait(); }
  void giveToHost(void *allocation, size_t) override {
    add([=, this] { memory.hand(allocation, true); });
  }
  void giveToDevice(void *allocation) override {
    add([=, this] { memory.hand(allocation, false); });
  }
  std::unique_ptr<Recording> record() override { return mayFail(), std::make_unique<Tape>(memory); }
  void replay(Recording &recording) override {
    add([&recording] {
      for (const Task &task : static_cast<Tape &>(recording).tasks)
        task();
    });
  }
  std::vector<uintptr_t> nativeHandles() override { return {}; }

private:
  void add(Task task) override { mayFail(), post(std::move(task)); }

  void post(Task task) {
    std::lock_guard lock(mutex);
    tasks.push_back(std::move(task));
    posted.notify_one();
  }

  std::shared_ptr<Flag> end() {
    auto flag = std::make_shared<Flag>();
    post([flag] { flag->set(); });
    return flag;
  }

  void serve(const std::stop_token &stop) {
    std::minstd_rand random;
    for (std::unique_lock lock(mutex); posted.wait(lock, stop, [&] { return !tasks.empty(); }); lock.lock()) {
      Task task = std::move(tasks.front());
      tasks.pop_front();
      lock.unlock();
      // Lets other queues, and the host, overtake.
      if (random() % 16 == 0)
        std::this_thread::sleep_for(std::chrono::microseconds(50));
      task();
    }
  }

  std::mutex mutex;
  std::condition_variable_any posted;
  std::deque<Task> tasks;
  std::jthread thread;
};

struct MixKernel : Kernel {
  Bytes nativeBinary() override { return mayFail(), Bytes{1}; }
  uint32_t maxThreadsPerGroup() override { return 1024; }
};

struct SimulatedContext : Context {
  explicit SimulatedContext(DeviceIndex index) : memory(index) {}

  void *allocate(MemoryKind kind, size_t bytes) override { return mayFail(), memory.allocate(kind, bytes); }
  void release(void *allocation) override { memory.release(allocation), mayFail(); }
  bool coherent(MemoryKind kind) override { return memory.coherent(kind); }
  std::unique_ptr<Queue> createQueue(int) override { return mayFail(), std::make_unique<ThreadQueue>(memory); }
  std::shared_ptr<Gate> createGate() override { return mayFail(), std::make_shared<Flag>(); }
  std::unique_ptr<Kernel> build(ByteView code, const std::string &) override {
    if (code[0] == CrashesDriver)
      raise(SIGKILL);
    if (code[0] == HangsDriver)
      pause();
    if (code[0] == RefusedByDriver)
      throw Error(Error::BuildFailed, "the driver's log");
    return load(code);
  }
  std::unique_ptr<Kernel> load(ByteView) override { return mayFail(), kernels++, std::make_unique<MixKernel>(); }

  Memory memory;
};

struct SimulatedDevice : Device {
  explicit SimulatedDevice(DeviceIndex index) : index(index) {}

  const DeviceInfo &info() const override { return description; }
  std::unique_ptr<Context> open(MemoryStrategy) override {
    return mayFail(), std::make_unique<SimulatedContext>(index);
  }

  DeviceIndex index;
  DeviceInfo description{.name = std::array{"Discrete GPU", "Coarse GPU", "Address GPU", "CPU"}[index],
                         .platform = "Simulator",
                         .driverVersion = std::getenv("SIMULATOR_UPGRADED") ? "2" : "1",
                         .type = index == Cpu ? DeviceType::Cpu : DeviceType::Gpu,
                         .memoryBytes = 1 << 30,
                         .maxAllocationBytes = 1 << 30,
                         .memoryStrategies = {index == Cpu          ? MemoryStrategy::Usm
                                              : index == AddressGpu ? MemoryStrategy::DeviceAddress
                                                                    : MemoryStrategy::CoarseSvm},
                         .recordsCommands = index != Cpu,
                         .capabilities = {.maxThreadsPerGroup = 1024, .localMemoryBytes = 48 << 10}};
};

} // namespace

void failCall(long number, Error::Kind kind) {
  failureKind = kind;
  callsUntilFailure = number;
}

bool stopFailing() {
  callsUntilFailure = -1;
  return struck.exchange(false);
}
long liveObjects() { return objects; }
long kernelsLoaded() { return kernels; }

} // namespace simulator

void chipDiscoverDevices(Discovery &discovery) {
  for (int index = 0; index < simulator::DeviceCount; index++)
    discovery.devices.push_back(std::make_unique<simulator::SimulatedDevice>(simulator::DeviceIndex(index)));
}
