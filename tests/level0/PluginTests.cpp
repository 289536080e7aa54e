// What the Level Zero plugin asks of its driver, seen from inside the test driver.
#include "Fixture.h"
#include "backend/Level0/ZeTypes.h"
#include "driver/Controls.h"

#include <catch2/catch_message.hpp>

#include <chrono>
#include <thread>

namespace chip::backend::test {
namespace {

using namespace std::chrono_literals;
using namespace level0;

TEST_CASE("A launch is one append, after the calls whose values have changed") {
  onEveryDevice([](Fixture &fixture) {
    uint32_t *values = fixture.upload(Words(2));
    auto launch = [&](uint32_t value, uint32_t groupSize) {
      Arguments arguments{addressOf(values), addressOf(values), Add, value};
      fixture.queue->launch({fixture.kernel.get(), {}, {groupSize}, bytesOf(arguments)});
      fixture.queue->flush();
      return takeZeCalls();
    };
    const char *append = "zeCommandListAppendLaunchKernel";
    launch(1, 1);
    CHECK(launch(1, 1) == ZeCalls{{append, 1}});
    CHECK(launch(10, 1) == ZeCalls{{append, 1}, {"zeKernelSetArgumentValue", 1}});
    CHECK(launch(10, 2) == ZeCalls{{append, 1}, {"zeKernelSetGroupSize", 1}});
    CHECK(fixture.download(values, 2) == Words{22, 10});
  });
}

TEST_CASE("Events are reused") {
  onEveryDevice([](Fixture &fixture) {
    auto other = fixture.context->createQueue(0);
    takeZeCalls();
    for (int round = 0; round < 200; ++round) {
      other->waitFor(fixture.queue->signal(round % 2));
      other->finish();
    }
    CHECK(takeZeCalls()["zeEventCreate"] <= 4);
  });
}

TEST_CASE("Only large copies between host and device take the copy engine") {
  onEveryDevice([](Fixture &fixture) {
    constexpr size_t bytes = 1 << 20;
    char *device = fixture.allocate<char>(2 * bytes), *host = fixture.allocate<char>(bytes, MemoryKind::Host);
    auto opensList = [&](void *to, const void *from, size_t size) {
      auto queue = fixture.context->createQueue(0);
      takeZeCalls();
      queue->copy(to, from, size);
      return takeZeCalls().contains("zeCommandListCreateImmediate");
    };
    CHECK(opensList(device, host, bytes));
    CHECK(opensList(host, device, bytes));
    CHECK_FALSE(opensList(device, host, 4096));
    CHECK_FALSE(opensList(device, device + bytes, bytes));
  });
}

TEST_CASE("A replay is one append") {
  onEveryDevice([](Fixture &fixture) {
    uint32_t *value = fixture.upload(Words{0});
    auto recording = fixture.queue->record();
    for (uint32_t step = 1; step <= 4; ++step)
      fixture.run(*recording, Add, value, value, step);
    recording->close();
    takeZeCalls();
    fixture.queue->replay(*recording);
    ZeCalls calls = takeZeCalls();
    CHECK(calls["zeCommandListImmediateAppendCommandListsExp"] == 1);
    CHECK(calls["zeCommandListAppendLaunchKernel"] == 0);
    // More than the recording has lists for.
    for (int round = 0; round < 19; ++round)
      fixture.queue->replay(*recording);
    CHECK(fixture.download(value, 1) == Words{200});
  });
}

TEST_CASE("A box may have pitches beyond 32 bits") {
  onEveryDevice([](Fixture &fixture) {
    constexpr size_t far = size_t{1} << 32;
    auto *memory = static_cast<uint8_t *>(fixture.context->allocate(MemoryKind::Device, far + 4096));
    Bytes in{1, 2, 3, 4, 5, 6, 7, 8}, out(8);
    fixture.queue->copyBox(memory, {8, far}, in.data(), {2, 4}, 2, 2, 2);
    fixture.queue->copyBox(out.data(), {2, 4}, memory, {far, 8}, 2, 2, 2);
    fixture.queue->finish();
    CHECK(out == Bytes{1, 2, 5, 6, 3, 4, 7, 8});
    fixture.context->release(memory);
  });
}

TEST_CASE("An error in a command that a gate kept back comes with the next signal, once") {
  onEveryDevice([](Fixture &fixture) {
    uint32_t *value = fixture.upload(Words{0});
    auto gate = fixture.context->createGate();
    fixture.queue->waitFor(gate);
    fixture.run(*fixture.queue, Add, value, value, 1);
    auto signal = fixture.queue->signal(false);
    zeTestControls()->injectFailure("zeCommandListAppendLaunchKernel", 0, ZE_RESULT_ERROR_DEVICE_LOST);
    gate->open();
    CHECK(failureOf([&] { signal->wait(); }) == Error::DeviceLost);
    CHECK(fixture.download(value, 1) == Words{0});
  });
}

/// Makes every kind of call, and returns what should be 12.
uint32_t useEverything(ByteView binary, Context &context, Queue &queue, Queue &other,
                       std::vector<std::shared_ptr<void>> &kept) {
  constexpr size_t bytes = 1 << 18;
  auto *device = static_cast<uint32_t *>(context.allocate(MemoryKind::Device, bytes));
  auto *host = static_cast<uint32_t *>(context.allocate(MemoryKind::Host, bytes));
  auto *shared = static_cast<uint32_t *>(context.allocate(MemoryKind::Shared, bytes));
  std::shared_ptr<Kernel> kernel = context.load(binary);
  std::shared_ptr<Recording> recording = queue.record();
  kept = {kernel, recording};

  Arguments arguments{addressOf(device), addressOf(device), Add, 1};
  recording->launch({kernel.get(), {}, {}, bytesOf(arguments)});
  recording->close();
  queue.fill(device, bytesOf(uint32_t{10}), bytes);
  queue.launch({kernel.get(), {}, {}, bytesOf(arguments)});
  queue.replay(*recording);
  queue.copy(host, device, bytes);
  auto signal = queue.signal(true);
  other.waitFor(signal);
  other.copyBox(shared, {16, 32}, host, {8, 16}, 4, 2, 1);
  other.finish();
  queue.finish();
  signal->nanoseconds();
  return *shared;
}

TEST_CASE("A failure of any call is an error, and leaves nothing behind") {
  onEveryDevice([](Fixture &fixture) {
    Discovery discovery = discover("level0");
    Bytes binary = fixture.kernel->nativeBinary();
    uint64_t failures = 0;
    for (bool injected = true; injected; failures += injected) {
      CAPTURE(failures);
      std::unique_ptr<Context> context;
      std::vector<std::shared_ptr<void>> kept;
      std::unique_ptr<Queue> queue, other;
      zeTestControls()->injectFailure("ze", failures, ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
      try {
        context = discovery.devices[0]->open(MemoryStrategy::Usm);
        queue = context->createQueue(0);
        other = context->createQueue(0);
        uint32_t result = useEverything(binary, *context, *queue, *other, kept);
        CHECK(result == 12);
      } catch (const Error &error) {
        CHECK(error.kind == Error::OutOfMemory);
      }
      injected = zeTestControls()->injectFailure(nullptr, 0, 0);
    }
    CHECK(failures >= 40);
  });
}

// Meant for ZE_TEST_TIMESTAMP_BITS=24, with which the clock wraps around every 0.87 s.
TEST_CASE("Times are right when the device's clock wraps around between them", "[clock]") {
  onEveryDevice([](Fixture &fixture) {
    auto now = [] { return std::chrono::steady_clock::now().time_since_epoch().count(); };
    int64_t outerStart = now();
    auto first = fixture.queue->signal(true);
    first->wait();
    int64_t innerStart = now();
    std::this_thread::sleep_for(1s);
    int64_t innerEnd = now();
    auto second = fixture.queue->signal(true);
    second->wait();
    int64_t outerEnd = now(), elapsed = second->nanoseconds() - first->nanoseconds();
    constexpr int64_t tick = 53;
    CHECK(elapsed >= innerEnd - innerStart - tick);
    CHECK(elapsed <= outerEnd - outerStart + tick);
  });
}

} // namespace
} // namespace chip::backend::test
