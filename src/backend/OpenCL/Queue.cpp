#include "backend/OpenCL/Queue.h"

#include "backend/OpenCL/Kernel.h"

#include <utility>

namespace chip::backend::opencl {
namespace {

/// Serves as a plain signal too; only a user event may be opened.
class Event : public Gate {
public:
  explicit Event(cl_event event) : event(event) {}

  bool reached() override {
    cl_int status = CL_QUEUED;
    CL_CALL(clGetEventInfo, event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    if (status < 0)
      throw Error(Error::DeviceLost, "a command ended with OpenCL error " + std::to_string(status));
    return status == CL_COMPLETE;
  }

  void wait() override {
    cl_event handle = event.get();
    CL_CALL(clWaitForEvents, 1, &handle);
  }

  uint64_t nanoseconds() override {
    cl_ulong time = 0;
    CL_CALL(clGetEventProfilingInfo, event.get(), CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr);
    return time;
  }

  void *nativeHandle() override { return event.get(); }

  void open() override { CL_CALL(clSetUserEventStatus, event.get(), CL_COMPLETE); }

  void holdBack(cl_command_queue queue) const {
    cl_event handle = event.get();
    CL_CALL(clEnqueueBarrierWithWaitList, queue, 1, &handle, nullptr);
  }

private:
  Owned<cl_event> event;
};

/// Each command costs microseconds, so waits and signals ride on launches where they can.
class ClQueue : public Queue {
public:
  ClQueue(const Description &description, cl_context context, Memory &memory, int priority,
          Owned<cl_command_queue> adopted)
      : description(description), context(context), memory(memory), urgent(priority < 0), isAdopted(adopted),
        isShared(isAdopted), plain(adopted ? std::move(adopted) : open(0)), queue(plain.get()) {}

  void copy(void *to, const void *from, size_t bytes) override {
    if (bytes > 0 && to != from)
      memory.copy(next(), to, from, bytes);
  }

  void copyBox(void *to, Pitch toPitch, const void *from, Pitch fromPitch, size_t rowBytes, size_t rows,
               size_t slices) override {
    Box box{static_cast<uint8_t *>(to), toPitch, static_cast<const uint8_t *>(from), fromPitch, rowBytes, rows, slices};
    if (box.empty() || box.contiguous())
      return copy(to, from, box.bytes());
    memory.copyBox(next(), box);
  }

  void fill(void *to, ByteView pattern, size_t bytes) override {
    auto fillAligned = [&](void *start, ByteView part, size_t size) { memory.fill(next(), start, part, size); };
    fillAnyPattern(*this, to, pattern, bytes, maxPatternBytes, [&](void *start, ByteView part, size_t size) {
      fillWidely(start, part, size, fastPatternBytes, fillAligned);
    });
  }

  void launch(const Launch &launch) override {
    cl_event done = nullptr;
    // An event is made only if the launch before was followed by a signal.
    bool keepsEvent = std::exchange(signalledLastLaunch, false);
    withWaits([&](std::span<const cl_event> events) {
      static_cast<ClKernel *>(launch.kernel)->enqueue(queue, launch, events, keepsEvent ? &done : nullptr);
    });
    lastLaunch = done ? std::make_shared<Event>(done) : nullptr;
    endsWithLaunch = true;
  }

  std::shared_ptr<Signal> signal(bool timed) override {
    if (timed && isAdopted)
      return markAside();
    if (timed)
      startProfiling();
    if (timed || isShared || !endsWithLaunch)
      return mark(next());
    signalledLastLaunch = true;
    if (!lastLaunch)
      return mark(next());
    flush();
    return lastLaunch;
  }

  void waitFor(const std::shared_ptr<Signal> &signal) override {
    endsWithLaunch = false;
    std::unique_lock lock(waitMutex);
    awaited.push_back(signal);
    awaitedEvents.push_back(static_cast<cl_event>(signal->nativeHandle()));
    isWaiting = true;
    bool full = awaited.size() >= maxAwaited;
    lock.unlock();
    if (isShared || full)
      submitWaits();
  }

  void flush() override { start(queue); }

  void finish() override {
    submitWaits();
    CL_CALL(clFinish, queue);
  }

  void giveToHost(void *allocation, size_t bytes) override { memory.giveToHost(next(), allocation, bytes); }
  void giveToDevice(void *allocation) override { memory.giveToDevice(next(), allocation); }

  std::unique_ptr<Recording> record() override { throw Error(Error::Unsupported, "this device records no commands"); }
  void replay(Recording &) override { throw Error(Error::Unsupported, "this device records no commands"); }

  std::vector<uintptr_t> nativeHandles() override {
    isShared = true;
    submitWaits();
    // The handle must stay good after a timed signal.
    if (!isAdopted)
      startProfiling();
    auto value = [](const void *handle) { return reinterpret_cast<uintptr_t>(handle); };
    return {value("opencl"), value(description.platform), value(description.device), value(context), value(queue)};
  }

private:
  static constexpr size_t maxPatternBytes = 128, maxAwaited = 16;
  /// A GPU's driver may give each instance of the pattern a thread.
  static constexpr size_t fastPatternBytes = 16;

  /// Calls `submit` with the events that the next command must wait for.
  template <class Submit> void withWaits(Submit submit) {
    if (!isWaiting) [[likely]]
      return submit({});
    std::lock_guard lock(waitMutex);
    submit(awaitedEvents);
    awaited.clear();
    awaitedEvents.clear();
    isWaiting = false;
  }

  void submitWaits() {
    withWaits([&](std::span<const cl_event> events) {
      if (!events.empty())
        CL_CALL(clEnqueueBarrierWithWaitList, queue, events.size(), events.data(), nullptr);
    });
  }

  /// The queue, for a command that is not a launch.
  cl_command_queue next() {
    submitWaits();
    endsWithLaunch = false;
    return queue;
  }

  Owned<cl_command_queue> open(cl_command_queue_properties flags) {
    if (!urgent || !description.takesQueuePriority)
      return Owned<cl_command_queue>(CL_CREATE(clCreateCommandQueue, context, description.device, flags));
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, CL_QUEUE_PRIORITY_KHR,
                                              CL_QUEUE_PRIORITY_HIGH_KHR, 0};
    return Owned<cl_command_queue>(
        CL_CREATE(clCreateCommandQueueWithProperties, context, description.device, properties));
  }

  /// NVIDIA's driver starts each command as it gets it, and a flush costs it half as much as a launch.
  void start(cl_command_queue on) const {
    if (!description.takesPtx())
      CL_CALL(clFlush, on);
  }

  std::shared_ptr<Event> mark(cl_command_queue on) const {
    cl_event event = nullptr;
    CL_CALL(clEnqueueMarkerWithWaitList, on, 0, nullptr, &event);
    auto result = std::make_shared<Event>(event);
    start(on);
    return result;
  }

  /// A program's own queue may not be profiled, and the stream cannot leave it.
  std::shared_ptr<Event> markAside() {
    if (!profiled)
      profiled = open(CL_QUEUE_PROFILING_ENABLE);
    mark(next())->holdBack(profiled.get());
    std::shared_ptr<Event> result = mark(profiled.get());
    result->holdBack(queue);
    return result;
  }

  /// Profiling is a property of a whole driver queue, so a stream moves to such a queue only once it is timed.
  void startProfiling() {
    if (profiled)
      return;
    Owned<cl_command_queue> successor = open(CL_QUEUE_PROFILING_ENABLE);
    mark(next())->holdBack(successor.get());
    profiled = std::move(successor);
    queue = profiled.get();
  }

  const Description &description;
  cl_context context;
  Memory &memory;
  bool urgent, isAdopted;
  /// The program has its handle, and may add commands.
  bool isShared;
  Owned<cl_command_queue> plain, profiled;
  /// Atomic for finish().
  std::atomic<cl_command_queue> queue;

  bool endsWithLaunch = false, signalledLastLaunch = false;
  std::shared_ptr<Event> lastLaunch;

  /// Waits that the driver has not been given yet. The mutex is for finish().
  std::mutex waitMutex;
  std::atomic<bool> isWaiting{false};
  std::vector<std::shared_ptr<Signal>> awaited;
  std::vector<cl_event> awaitedEvents;
};

} // namespace

std::unique_ptr<Queue> createQueue(const Description &description, cl_context context, Memory &memory, int priority,
                                   Owned<cl_command_queue> adopted) {
  return std::make_unique<ClQueue>(description, context, memory, priority, std::move(adopted));
}

std::shared_ptr<Signal> adoptSignal(cl_context context, cl_event event) {
  if (query<void *>(clGetEventInfo, event, CL_EVENT_CONTEXT) != context)
    throw Error(Error::Unsupported, "the event belongs to another context");
  CL_CALL(clRetainEvent, event);
  return std::make_shared<Event>(event);
}

std::shared_ptr<Gate> createGate(cl_context context) {
  return std::make_shared<Event>(CL_CREATE(clCreateUserEvent, context));
}

} // namespace chip::backend::opencl
