#include "Fixture.h"

#include <thread>

namespace chip::backend::test {
namespace {

constexpr uint32_t longDelay = 200000;

TEST_CASE("Commands of all kinds run in order") {
  onEveryDevice([](Fixture &fixture) {
    uint32_t *first = fixture.allocate(64), *second = fixture.allocate(64);
    uint32_t *host = fixture.allocate(64, MemoryKind::Host);
    fixture.queue->fill(first, bytesOf(uint32_t{1}), 256);
    for (int round = 0; round < 100; ++round) {
      fixture.run(*fixture.queue, Add, second, first, 1, 64);
      fixture.queue->copy(host, second, 256);
      fixture.queue->copy(first, host, 256);
    }
    CHECK(fixture.download(first, 64) == Words(64, 101));
  });
}

TEST_CASE("Large copies stay in order with kernels") {
  onEveryDevice([](Fixture &fixture) {
    constexpr size_t count = 1 << 19, bytes = count * sizeof(uint32_t);
    uint32_t *device = fixture.upload(Words(count)), *pinned = fixture.allocate(count, MemoryKind::Host);
    for (int round = 0; round < 4; ++round) {
      fixture.run(*fixture.queue, Add, device + count - 1, device + count - 1, 1);
      fixture.queue->copy(pinned, device, bytes);
      fixture.queue->fill(device, bytesOf(uint32_t{0}), bytes);
      fixture.queue->copy(device, pinned, bytes);
    }
    fixture.queue->signal(false)->wait();
    CHECK(fixture.download(device + count - 2, 2) == Words{0, 4});
  });
}

TEST_CASE("A gate holds its queue back, and no other") {
  onEveryDevice([](Fixture &fixture) {
    uint32_t *counter = fixture.upload(Words{1});
    auto held = fixture.context->createQueue(-1);
    auto gate = fixture.context->createGate();
    held->waitFor(gate);
    fixture.run(*held, Add, counter, counter, 1);
    auto done = held->signal(false);
    CHECK(fixture.download(counter, 1) == Words{1});
    CHECK_FALSE(gate->reached());
    CHECK_FALSE(done->reached());

    std::jthread opener([&] { gate->open(); });
    done->wait();
    CHECK(done->reached());
    CHECK(gate->reached());
    CHECK(fixture.download(counter, 1) == Words{2});
  });
}

TEST_CASE("A gate also holds back the queues that wait for its queue") {
  onEveryDevice([](Fixture &fixture) {
    uint32_t *counter = fixture.upload(Words{0, 0});
    std::unique_ptr<Queue> queues[] = {fixture.context->createQueue(0), fixture.context->createQueue(0)};
    std::shared_ptr<Gate> gates[] = {fixture.context->createGate(), fixture.context->createGate()};
    for (int round = 0; round < 100; ++round) {
      if (round % 50 == 0)
        queues[0]->waitFor(gates[round / 50]);
      fixture.run(*queues[round % 2], Delay, counter, nullptr, 10);
      queues[1 - round % 2]->waitFor(queues[round % 2]->signal(false));
    }
    gates[1]->open();
    CHECK(fixture.download(counter, 1) == Words{0});
    gates[0]->open();
    queues[0]->finish();
    CHECK(fixture.download(counter, 1) == Words{100});
    queues[1]->finish();
  });
}

TEST_CASE("A wait holds back whatever comes next, be it only the queue's end or a launch after a refused one") {
  onEveryDevice([](Fixture &fixture) {
    uint32_t *counter = fixture.upload(Words{0, 0, 0});
    auto other = fixture.context->createQueue(0);
    const std::function<void()> followers[] = {
        [] {},
        [&] { other->copy(counter + 2, counter, 4); },
        [&] { other->fill(counter + 2, bytesOf(uint32_t{0}), 4); },
        [&] { other->signal(true); },
        [&] {
          Arguments arguments{};
          failureOf([&] { other->launch({fixture.kernel.get(), {}, {1024, 1024}, bytesOf(arguments)}); });
          fixture.run(*other, Add, counter + 2, counter, 0);
        },
    };
    for (const auto &follow : followers) {
      auto gate = fixture.context->createGate();
      fixture.run(*other, Add, counter, counter, 1);
      other->waitFor(gate);
      follow();
      std::jthread opener([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        gate->open();
      });
      &follow == followers ? other->finish() : other->signal(false)->wait();
      CHECK(gate->reached());
    }
  });
}

TEST_CASE("Queues wait for each other's signals, which their callers drop at once") {
  onEveryDevice([](Fixture &fixture) {
    uint32_t *counter = fixture.upload(Words{0, 0});
    std::unique_ptr<Queue> queues[] = {fixture.context->createQueue(0), fixture.context->createQueue(0)};
    for (int round = 0; round < 300; ++round) {
      fixture.run(*queues[round % 2], Delay, counter, nullptr, round < 4 ? longDelay : 100);
      queues[1 - round % 2]->waitFor(queues[round % 2]->signal(round % 7 == 6));
    }
    queues[0]->finish();
    CHECK(fixture.download(counter, 1) == Words{300});
    queues[1]->finish();
  });
}

TEST_CASE("A signal is reached by polling alone, and outlives its queue") {
  onEveryDevice([](Fixture &fixture) {
    uint32_t *counter = fixture.upload(Words{0, 0});
    auto queue = fixture.context->createQueue(0);
    fixture.run(*queue, Delay, counter, nullptr, longDelay);
    auto signal = queue->signal(false);
    while (!signal->reached())
      std::this_thread::yield();
    queue.reset();
    signal->wait();
    fixture.queue->waitFor(signal);
    CHECK(fixture.download(counter, 1) == Words{1});
  });
}

TEST_CASE("Timestamps of all queues are on one clock") {
  onEveryDevice([](Fixture &fixture) {
    uint32_t *counter = fixture.upload(Words{0, 0});
    std::unique_ptr<Queue> queues[] = {fixture.context->createQueue(0), fixture.context->createQueue(0)};
    std::vector<std::shared_ptr<Signal>> signals;
    for (int round = 0; round < 6; ++round) {
      Queue &queue = *queues[round / 2 % 2];
      if (round > 0)
        queue.waitFor(signals.back());
      fixture.run(queue, Delay, counter, nullptr, longDelay);
      signals.push_back(queue.signal(true));
    }
    signals.back()->wait();
    for (size_t i = 1; i < signals.size(); ++i)
      CHECK(signals[i]->nanoseconds() > signals[i - 1]->nanoseconds());
    CHECK(fixture.download(counter, 1) == Words{6});
  });
}

TEST_CASE("Threads launch one kernel on their own queues, while another waits for them") {
  onEveryDevice([](Fixture &fixture) {
    constexpr uint32_t threads = 4, launches = 200;
    uint32_t *sums = fixture.upload(Words(threads));
    std::vector<std::unique_ptr<Queue>> queues(threads);
    {
      std::vector<std::jthread> workers;
      for (uint32_t i = 0; i < threads; ++i) {
        queues[i] = fixture.context->createQueue(0);
        workers.emplace_back([&, i] {
          for (uint32_t launch = 0; launch < launches; ++launch)
            fixture.run(*queues[i], Add, sums + i, sums + i, i + 1);
        });
      }
      for (int round = 0; round < 20; ++round)
        queues[round % threads]->finish();
    }
    for (auto &queue : queues)
      queue->finish();
    CHECK(fixture.download(sums, threads) == Words{launches, 2 * launches, 3 * launches, 4 * launches});
  });
}

TEST_CASE("A recording replays in order with other commands, on any queue") {
  onEveryDevice([](Fixture &fixture) {
    if (!fixture.info.recordsCommands) {
      CHECK(failureOf([&] { fixture.queue->record(); }) == Error::Unsupported);
      return;
    }
    uint32_t *value = fixture.upload(Words{0, 0, 0});
    auto recording = fixture.queue->record();
    recording->fill(value + 2, bytesOf(uint32_t{7}), 4);
    fixture.run(*recording, Add, value + 1, value, 10);
    recording->copy(value, value + 1, 4);
    fixture.run(*recording, Add, value + 2, value + 2, 1);
    recording->close();
    CHECK(fixture.download(value, 3) == Words{0, 0, 0});

    auto other = fixture.context->createQueue(0);
    for (int round = 0; round < 3; ++round) {
      fixture.run(*fixture.queue, Add, value, value, 1);
      fixture.queue->replay(*recording);
      fixture.queue->replay(*recording);
      other->waitFor(fixture.queue->signal(false));
      other->replay(*recording);
      fixture.queue->waitFor(other->signal(false));
    }
    CHECK(fixture.download(value, 3) == Words{93, 93, 8});
    other->finish();
  });
}

TEST_CASE("Native handles stay the same") {
  onEveryDevice([](Fixture &fixture) {
    auto queue = fixture.context->createQueue(0);
    std::vector<uintptr_t> handles = queue->nativeHandles();
    REQUIRE(handles.size() >= 5);
    std::string backend = reinterpret_cast<const char *>(handles[0]);
    CHECK((backend == "opencl" || backend == "level0"));
    queue->signal(true)->wait();
    CHECK(queue->nativeHandles() == handles);
  });
}

TEST_CASE("A context, a queue and an event can be adopted") {
  onEveryDevice([](Fixture &fixture) {
    uint32_t *counter = fixture.upload(Words{0, 0});
    auto original = fixture.context->createQueue(0);
    std::vector<uintptr_t> handles = original->nativeHandles(), foreign = handles;
    ++foreign[2];
    CHECK_FALSE(fixture.device.adopt(std::span(foreign).subspan(1)));
    REQUIRE(fixture.device.adopt(std::span(handles).subspan(1)));
    auto context = fixture.device.open(fixture.strategy);
    auto adopted = context->createQueue(0), fresh = context->createQueue(0);

    fixture.run(*fixture.queue, Delay, counter, nullptr, longDelay);
    auto signal = fixture.queue->signal(false);
    adopted->waitFor(context->adoptSignal(signal->nativeHandle()));
    auto start = adopted->signal(true);
    fixture.run(*original, Delay, counter, nullptr, longDelay);
    auto end = adopted->signal(true);
    end->wait();
    CHECK(signal->reached());
    CHECK(end->nanoseconds() > start->nanoseconds());
    CHECK(fixture.download(counter, 1) == Words{2});
    CHECK(adopted->nativeHandles() == handles);
    CHECK(fresh->nativeHandles() != handles);
  });
}

} // namespace
} // namespace chip::backend::test
