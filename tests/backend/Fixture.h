#pragma once

#include "Arguments.h"
#include "backend/Backend.h"

#include <catch2/catch_test_macros.hpp>

#include <functional>

namespace chip::backend::test {

using Words = std::vector<uint32_t>;

/// What the plugin `opencl` or `level0` finds.
Discovery discover(const std::string &plugin);
/// A file that the build puts beside the suite.
Bytes readFile(const std::string &name);

template <class Value> ByteView bytesOf(const Value &value) {
  return {reinterpret_cast<const uint8_t *>(&value), sizeof value};
}

inline uint64_t addressOf(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

Words sequence(size_t count, uint32_t first = 0);

/// An open device with a queue and the kernel of operations.cl. Releases what was allocated through it.
class Fixture {
public:
  Fixture(Device &device, MemoryStrategy strategy);
  ~Fixture();

  template <class Element = uint32_t> Element *allocate(size_t count, MemoryKind kind = MemoryKind::Device) {
    return static_cast<Element *>(allocations.emplace_back(context->allocate(kind, count * sizeof(Element))));
  }

  template <class Element> Element *upload(const std::vector<Element> &values, MemoryKind kind = MemoryKind::Device) {
    auto *memory = allocate<Element>(values.size(), kind);
    queue->copy(memory, values.data(), values.size() * sizeof(Element));
    queue->finish();
    return memory;
  }

  template <class Element> std::vector<Element> download(const Element *memory, size_t count) {
    std::vector<Element> values(count);
    queue->copy(values.data(), memory, count * sizeof(Element));
    queue->finish();
    return values;
  }

  /// One work-item for each of `count` elements.
  void run(Commands &commands, Operation operation, void *out, const void *in, uint32_t value, uint32_t count = 1);

  Device &device;
  MemoryStrategy strategy;
  const DeviceInfo &info;
  Bytes code;
  std::unique_ptr<Context> context;
  std::unique_ptr<Queue> queue;
  std::unique_ptr<Kernel> kernel;

private:
  std::vector<void *> allocations;
};

/// Runs `test` on each device of the backends that CHIP_BE allows, with each memory strategy.
void onEveryDevice(const std::function<void(Fixture &)> &test);

/// The kind of the Error that `action` throws.
Error::Kind failureOf(const std::function<void()> &action);

} // namespace chip::backend::test
