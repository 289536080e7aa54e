#include "Fixture.h"

#include <cfenv>
#include <csignal>

namespace chip::backend::test {
namespace {

TEST_CASE("A device describes itself") {
  onEveryDevice([](Fixture &fixture) {
    const Capabilities &capabilities = fixture.info.capabilities;
    CHECK_FALSE(fixture.info.name.empty());
    CHECK_FALSE(fixture.info.driverVersion.empty());
    CHECK(fixture.info.maxAllocationBytes > 0);
    CHECK(fixture.info.memoryBytes >= fixture.info.maxAllocationBytes);
    CHECK(capabilities.mode != ExecutionMode::Block);
    CHECK(capabilities.localMemoryBytes >= 16384);
    CHECK(capabilities.maxParameterBytes >= 256);
    CHECK(capabilities.computeUnits > 0);
    CHECK(fixture.kernel->maxThreadsPerGroup() > 0);
    CHECK(fixture.kernel->maxThreadsPerGroup() <= capabilities.maxThreadsPerGroup);
  });
}

TEST_CASE("A launch has three dimensions") {
  onEveryDevice([](Fixture &fixture) {
    Dim3 groups{2, 3, 4}, size{5, 3, 2};
    Words expected;
    for (uint32_t z = 0; z < groups.z * size.z; ++z)
      for (uint32_t y = 0; y < groups.y * size.y; ++y)
        for (uint32_t x = 0; x < groups.x * size.x; ++x)
          expected.push_back(z / size.z * 100000 + y / size.y * 10000 + x / size.x * 1000 + z % size.z * 100 +
                             y % size.y * 10 + x % size.x);
    uint32_t *out = fixture.allocate(expected.size());
    Arguments arguments{addressOf(out), 0, Identify, 0};
    fixture.queue->launch({fixture.kernel.get(), groups, size, bytesOf(arguments)});
    CHECK(fixture.download(out, expected.size()) == expected);
  });
}

TEST_CASE("A group that is too large is refused, and the kernel stays usable") {
  onEveryDevice([](Fixture &fixture) {
    uint32_t *value = fixture.upload(Words{1});
    Arguments arguments{addressOf(value), addressOf(value), Add, 1};
    Dim3 size{fixture.info.capabilities.maxThreadsPerGroup, 2};
    CHECK(failureOf([&] { fixture.queue->launch({fixture.kernel.get(), {}, size, bytesOf(arguments)}); }) ==
          Error::OutOfResources);
    fixture.run(*fixture.queue, Add, value, value, 1);
    CHECK(fixture.download(value, 1) == Words{2});
  });
}

TEST_CASE("A native binary loads and runs") {
  onEveryDevice([](Fixture &fixture) {
    Bytes binary = fixture.kernel->nativeBinary();
    if (binary.empty())
      return;
    auto loaded = fixture.context->load(binary);
    uint32_t *value = fixture.upload(Words{1});
    Arguments arguments{addressOf(value), addressOf(value), Add, 2};
    fixture.queue->launch({loaded.get(), {}, {}, bytesOf(arguments)});
    CHECK(fixture.download(value, 1) == Words{3});
  });
}

TEST_CASE("What is not code fails to build") {
  onEveryDevice([](Fixture &fixture) {
    Bytes text(256, 'x');
    CHECK(failureOf([&] { fixture.context->build(text, ""); }) == Error::BuildFailed);
    CHECK(failureOf([&] { fixture.context->load(text); }) == Error::BuildFailed);
  });
}

TEST_CASE("On a CPU, a work-item's frame may be larger than a usual stack") {
  onEveryDevice([](Fixture &fixture) {
    if (fixture.info.type != DeviceType::Cpu)
      return;
    auto kernel = fixture.context->build(readFile("large_frame.spv"), "");
    uint32_t *out = fixture.allocate(8);
    Arguments arguments{addressOf(out), 0, 0, 21};
    fixture.queue->launch({kernel.get(), {8}, {}, bytesOf(arguments)});
    CHECK(fixture.download(out, 8) == Words(8, 42));
  });
}

TEST_CASE("Drivers leave the program's signal handlers and rounding mode alone") {
  onEveryDevice([](Fixture &fixture) {
    auto handler = +[](int) {};
    std::signal(SIGUSR1, handler);
    std::fesetround(FE_UPWARD);
    fixture.context->build(fixture.code, "")->nativeBinary();
    CHECK(std::fegetround() == FE_UPWARD);
    std::fesetround(FE_TONEAREST);
    CHECK(std::signal(SIGUSR1, SIG_DFL) == handler);
    for (int number : {SIGHUP, SIGUSR2, SIGPIPE, SIGCHLD}) {
      struct sigaction action{};
      sigaction(number, nullptr, &action);
      CHECK((action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN));
    }
  });
}

} // namespace
} // namespace chip::backend::test
