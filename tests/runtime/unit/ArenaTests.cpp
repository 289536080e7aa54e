#include "core/Arena.h"

#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <cstring>
#include <random>

using namespace chip;

namespace {

/// Hands out dirty memory.
struct CountingContext : backend::Context {
  void *allocate(backend::MemoryKind, size_t bytes) override {
    made++;
    live++;
    void *memory = std::aligned_alloc(4096, (bytes + 4095) & -4096);
    return dirty ? std::memset(memory, 1, bytes) : memory;
  }
  void release(void *allocation) override {
    live--;
    std::free(allocation);
  }
  bool coherent(backend::MemoryKind) override { return true; }
  std::unique_ptr<backend::Queue> createQueue(int) override { return {}; }
  std::shared_ptr<backend::Gate> createGate() override { return {}; }
  std::unique_ptr<backend::Kernel> build(ByteView, const std::string &) override { return {}; }
  std::unique_ptr<backend::Kernel> load(ByteView) override { return {}; }

  int made = 0, live = 0;
  bool dirty = false;
};

} // namespace

TEST_CASE("allocations are aligned, never overlap, and all go back to the driver") {
  for (bool inHostMemory : {false, true}) {
    CountingContext context;
    Arena arena(context, backend::MemoryKind::Device, 16 << 20, inHostMemory);
    std::map<std::byte *, size_t> live;
    std::mt19937 random(inHostMemory);
    for (int step = 0; step < 5000; step++) {
      if (live.size() > random() % 200) {
        auto victim = std::next(live.begin(), random() % live.size());
        arena.release(victim->first, victim->second);
        live.erase(victim);
        continue;
      }
      size_t bytes = 1 + random() % (size_t{1} << random() % 23);
      auto [entry, isNew] = live.emplace(arena.allocate(bytes), bytes);
      REQUIRE(isNew);
      REQUIRE(reinterpret_cast<uintptr_t>(entry->first) % Arena::alignment == 0);
      REQUIRE((entry == live.begin() || std::prev(entry)->first + std::prev(entry)->second <= entry->first));
      REQUIRE((std::next(entry) == live.end() || entry->first + bytes <= std::next(entry)->first));
    }
    for (auto [address, bytes] : live)
      arena.release(address, bytes);
    arena.trim();
    CHECK(context.live == 0);
  }
}

TEST_CASE("freed memory is used again") {
  CountingContext context;
  Arena arena(context, backend::MemoryKind::Device, 64 << 20, false);
  for (int round = 0; round < 100; round++)
    for (size_t bytes : {100, 20 << 20})
      arena.release(arena.allocate(bytes), bytes);
  CHECK(context.made == 2);
}

TEST_CASE("a CPU's fresh memory is zero") {
  CountingContext context;
  context.dirty = true;
  Arena arena(context, backend::MemoryKind::Host, 0, true);
  for (size_t bytes : {1000, 3 << 20}) {
    std::byte *address = arena.allocate(bytes);
    CHECK(std::vector(address, address + bytes) == std::vector<std::byte>(bytes));
    arena.release(address, bytes);
  }
}
