#include "Fixture.h"

#include <catch2/catch_message.hpp>

#include <algorithm>
#include <cstring>
#include <random>

namespace chip::backend::test {
namespace {

constexpr MemoryKind kinds[] = {MemoryKind::Device, MemoryKind::Host, MemoryKind::Shared};

/// Memory of each kind and ordinary host memory, each with a model of what it should hold.
struct Arenas {
  static constexpr size_t size = 16384, count = 4;

  explicit Arenas(Fixture &fixture) : fixture(fixture) {
    for (Bytes &model : models)
      std::generate_n(std::back_inserter(model), size, std::ref(random));
    for (size_t i = 0; i < 3; ++i)
      memory[i] = fixture.upload(models[i], kinds[i]);
    ordinary = models[3];
    memory[3] = ordinary.data();
  }

  size_t below(size_t limit) { return random() % limit; }

  void verify() {
    for (size_t i = 0; i < count; ++i) {
      CAPTURE(i);
      CHECK((fixture.download(memory[i], size) == models[i]));
    }
  }

  Fixture &fixture;
  std::mt19937 random{1};
  Bytes models[count], ordinary;
  uint8_t *memory[count];
};

TEST_CASE("Allocations are aligned, and one that is too large is refused") {
  onEveryDevice([](Fixture &fixture) {
    for (MemoryKind kind : kinds) {
      for (size_t bytes : {1, 100, 129, 5000, 1 << 20})
        CHECK(addressOf(fixture.allocate<char>(bytes, kind)) % 256 == 0);
      for (size_t bytes : {size_t{1} << 50, ~size_t{0}})
        CHECK(failureOf([&] { fixture.context->allocate(kind, bytes); }) == Error::OutOfMemory);
    }
  });
}

TEST_CASE("Copies work between all kinds of memory, at any offset") {
  onEveryDevice([](Fixture &fixture) {
    Arenas arenas(fixture);
    constexpr size_t half = Arenas::size / 2;
    for (size_t round = 0; round < 64; ++round) {
      size_t to = round % 4, from = round / 4 % 4, bytes = round < 48 ? arenas.below(half / 2) : round % 2;
      size_t toOffset = arenas.below(half / 2), fromOffset = arenas.below(half / 2);
      (round & 16 ? toOffset : fromOffset) += half;
      fixture.queue->copy(arenas.memory[to] + toOffset, arenas.memory[from] + fromOffset, bytes);
      std::memcpy(&arenas.models[to][toOffset], &arenas.models[from][fromOffset], bytes);
    }
    arenas.verify();
  });
}

TEST_CASE("Box copies work between all kinds of memory, with any pitches") {
  onEveryDevice([](Fixture &fixture) {
    Arenas arenas(fixture);
    for (size_t round = 0; round < 96; ++round) {
      size_t to = round % 4, from = round / 4 % 4;
      size_t rowBytes = 1 + arenas.below(40), rows = 1 + arenas.below(6), slices = 1 + arenas.below(3);
      auto anyPitch = [&] {
        size_t row = rowBytes + arenas.below(2) * arenas.below(30);
        return Pitch{row, row * (rows + arenas.below(2)) + arenas.below(2) * arenas.below(9)};
      };
      Pitch toPitch = anyPitch(), fromPitch = anyPitch();
      size_t toOffset = arenas.below(4096), fromOffset = arenas.below(4096);
      (round & 16 ? toOffset : fromOffset) += Arenas::size / 2;
      fixture.queue->copyBox(arenas.memory[to] + toOffset, toPitch, arenas.memory[from] + fromOffset, fromPitch,
                             rowBytes, rows, slices);
      for (size_t z = 0; z < slices; ++z)
        for (size_t y = 0; y < rows; ++y)
          std::memcpy(&arenas.models[to][toOffset + z * toPitch.slice + y * toPitch.row],
                      &arenas.models[from][fromOffset + z * fromPitch.slice + y * fromPitch.row], rowBytes);
    }
    arenas.verify();
  });
}

TEST_CASE("Fills take a pattern of any size, at any address") {
  onEveryDevice([](Fixture &fixture) {
    Arenas arenas(fixture);
    for (size_t size : {1, 2, 3, 4, 8, 12, 16, 128, 256}) {
      for (size_t round = 0; round < 6; ++round) {
        Bytes pattern;
        std::generate_n(std::back_inserter(pattern), size, std::ref(arenas.random));
        size_t to = round % 3, offset = 256 * arenas.below(32) + round / 3, bytes = size * arenas.below(30);
        fixture.queue->fill(arenas.memory[to] + offset, pattern, bytes);
        for (size_t i = 0; i < bytes; ++i)
          arenas.models[to][offset + i] = pattern[i % size];
      }
      CAPTURE(size);
      arenas.verify();
    }
  });
}

TEST_CASE("A large fill may start and end anywhere") {
  onEveryDevice([](Fixture &fixture) {
    Bytes model((1 << 20) + 100), pattern{1, 2};
    uint8_t *memory = fixture.upload(model);
    size_t offset = 6, bytes = model.size() - 14;
    fixture.queue->fill(memory + offset, pattern, bytes);
    for (size_t i = 0; i < bytes; ++i)
      model[offset + i] = pattern[i % 2];
    CHECK((fixture.download(memory, model.size()) == model));
  });
}

TEST_CASE("Host and kernels see each other's writes to host-visible memory") {
  onEveryDevice([](Fixture &fixture) {
    for (MemoryKind kind : {MemoryKind::Host, MemoryKind::Shared}) {
      constexpr size_t count = 2000;
      uint32_t *memory = fixture.allocate(count, kind);
      bool handOver = !fixture.context->coherent(kind);
      auto onHost = [&](auto action) {
        if (handOver)
          fixture.queue->giveToHost(memory, count * sizeof(uint32_t));
        fixture.queue->finish();
        action();
        if (handOver)
          fixture.queue->giveToDevice(memory);
      };
      for (uint32_t first : {10, 7000}) {
        onHost([&] { std::ranges::copy(sequence(count, first), memory); });
        fixture.run(*fixture.queue, Add, memory, memory, 5, count);
        onHost([&] { CHECK(std::ranges::equal(std::span(memory, count), sequence(count, first + 5))); });
      }
    }
  });
}

TEST_CASE("A kernel reaches the inside of any allocation through a pointer in memory") {
  onEveryDevice([](Fixture &fixture) {
    uint32_t *out = fixture.allocate(3);
    // Allocations come and go between launches of the same kernel.
    for (uint32_t round = 0; round < 3; ++round) {
      std::vector<uint32_t *> pointers;
      for (MemoryKind kind : kinds)
        pointers.push_back(fixture.upload(sequence(100, round), kind) + 7 + pointers.size());
      void *table = fixture.context->allocate(MemoryKind::Device, 3 * sizeof(void *));
      fixture.queue->copy(table, pointers.data(), 3 * sizeof(void *));
      fixture.run(*fixture.queue, Gather, out, table, 0, 3);
      CHECK(fixture.download(out, 3) == sequence(3, round + 7));
      fixture.context->release(table);
    }
  });
}

TEST_CASE("An allocation may be larger than 4 GiB") {
  onEveryDevice([](Fixture &fixture) {
    constexpr size_t far = (size_t{1} << 30) + 64, bytes = (far + 64) * sizeof(uint32_t);
    if (fixture.info.maxAllocationBytes < 2 * bytes)
      return;
    auto *memory = static_cast<uint32_t *>(fixture.context->allocate(MemoryKind::Device, bytes));
    fixture.queue->fill(memory + far, bytesOf(uint32_t{9}), sizeof(uint32_t));
    fixture.run(*fixture.queue, Add, memory + far + 1, memory + far, 1);
    CHECK(fixture.download(memory + far, 2) == Words{9, 10});
    fixture.context->release(memory);
  });
}

} // namespace
} // namespace chip::backend::test
