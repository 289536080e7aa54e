// Seeded random programs over streams, events and graphs, checked against a model of CUDA's ordering.
//
// The model keeps a vector clock for each stream, event and memory cell. An operation is issued only if CUDA orders it
// after the last one on its cells, so every cell has one right value: the one from running them in program order.
#pragma once

#include "check.h"

#include <algorithm>
#include <array>
#include <random>

/// Queues `*to = *to * 31 + *from + salt`.
using MixKernel = void (*)(GPU(Stream_t) stream, unsigned *to, const unsigned *from, unsigned salt);

class OrderingModel {
public:
  /// `hostReadsManaged` must be false where other threads use the device at the same time.
  OrderingModel(unsigned seed, MixKernel mix, bool hostReadsManaged) : seed(seed), random(seed), mix(mix) {
    for (int i = 1; i < streamCount; i++)
      CHECK_OK(GPU(StreamCreateWithFlags)(&streams[i], blocking(i) ? 0 : GPU(StreamNonBlocking)));
    for (auto &event : events)
      CHECK_OK(GPU(EventCreateWithFlags)(&event, pick(2) ? 0 : GPU(EventDisableTiming)));
    for (size_t i = 0; i < cells.size(); i++) {
      Cell &cell = cells[i];
      cell.pinned = i % 3 == 1;
      cell.onHost = cell.pinned || (i % 6 == 2 && hostReadsManaged);
      void *address;
      CHECK_OK(cell.pinned   ? GPU(HostAlloc)(&address, 4, 0)
               : cell.onHost ? GPU(MallocManaged)(&address, 4)
                             : GPU(Malloc)(&address, 4));
      cell.address = static_cast<unsigned *>(address);
      CHECK_OK(GPU(Memset)(address, 0, 4));
    }
    CHECK_OK(GPU(StreamSynchronize)(nullptr));
  }

  /// Returns the number of operations that touched memory.
  int run(int steps) {
    for (int i = 0; i < steps; i++)
      step();
    // Waiting for the device would spoil the captures of other threads.
    for (auto stream : streams)
      CHECK_OK(GPU(StreamSynchronize)(stream));
    for (Cell &cell : cells) {
      unsigned value;
      CHECK_OK(GPU(Memcpy)(&value, cell.address, 4, GPU(MemcpyDefault)));
      expect(cell, value);
      CHECK_OK(cell.pinned ? GPU(FreeHost)(cell.address) : GPU(Free)(cell.address));
    }
    for (int i = 1; i < streamCount; i++)
      CHECK_OK(GPU(StreamDestroy)(streams[i]));
    for (auto event : events)
      CHECK_OK(GPU(EventDestroy)(event));
    return accesses;
  }

private:
  /// The null stream, two blocking ones, and two that are not.
  static constexpr int streamCount = 5, eventCount = 3;
  static bool blocking(int stream) { return stream == 1 || stream == 2; }

  using Clock = std::array<int, streamCount>;
  struct Cell {
    unsigned *address = nullptr, value = 0;
    bool pinned = false, onHost = false;
    Clock used{};
  };

  static void join(Clock &clock, const Clock &other) {
    for (int i = 0; i < streamCount; i++)
      clock[i] = std::max(clock[i], other[i]);
  }
  static bool covers(const Clock &clock, const Clock &other) {
    return std::equal(clock.begin(), clock.end(), other.begin(), std::greater_equal<>());
  }
  unsigned pick(unsigned count) { return random() % count; }

  void expect(const Cell &cell, unsigned value) const {
    if (value != cell.value)
      std::printf("seed %u: cell %d holds %u and not %u\n", seed, int(&cell - cells.data()), value, cell.value);
    CHECK(value == cell.value);
  }

  /// What the next operation of `stream` comes after.
  Clock next(int stream) const {
    Clock clock = clocks[stream];
    join(clock, host);
    for (int other = 0; other < streamCount; other++)
      if (stream == 0 ? blocking(other) : other == 0 && blocking(stream))
        join(clock, clocks[other]);
    clock[stream]++;
    return clock;
  }

  void hostReaches(const Clock &clock) {
    join(host, clock);
    for (const Cell &cell : cells)
      if (cell.onHost && covers(host, cell.used))
        expect(cell, *cell.address);
  }

  void step() {
    int stream = pick(streamCount), event = pick(eventCount);
    switch (pick(24)) {
    case 0: CHECK_OK(GPU(StreamSynchronize)(streams[stream])); return hostReaches(clocks[stream]);
    case 1:
      CHECK_OK(GPU(EventSynchronize)(events[event]));
      if (recorded[event] != Clock{})
        hostReaches(recorded[event]);
      return;
    case 2:
      if (GPU(StreamQuery)(streams[stream]) == GPU(Success))
        hostReaches(clocks[stream]);
      return;
    case 3:
    case 4:
    case 5:
      CHECK_OK(GPU(EventRecord)(events[event], streams[stream]));
      recorded[event] = clocks[stream] = next(stream);
      return;
    case 6:
    case 7:
    case 8:
      CHECK_OK(GPU(StreamWaitEvent)(streams[stream], events[event], 0));
      return join(clocks[stream], recorded[event]);
    default: return access(stream);
    }
  }

  void access(int stream) {
    Clock now = next(stream);
    std::vector<Cell *> ordered;
    for (Cell &cell : cells)
      if (covers(now, cell.used))
        ordered.push_back(&cell);
    if (ordered.size() < 2)
      return;
    std::shuffle(ordered.begin(), ordered.end(), random);
    ordered[0]->used = ordered[1]->used = clocks[stream] = now;
    accesses++;
    operate(stream, *ordered[0], *ordered[1]);
  }

  void mixInto(GPU(Stream_t) stream, Cell &to, const unsigned *from, unsigned fromValue) {
    unsigned salt = pick(1000);
    mix(stream, to.address, from, salt);
    to.value = to.value * 31 + fromValue + salt;
  }

  void operate(int index, Cell &to, Cell &from) {
    GPU(Stream_t) stream = streams[index];
    unsigned word = random();
#if defined(__NVCC__) && !defined(__clang__)
    // NVIDIA lets a small copy from pinned to device memory overtake a write that only the null stream orders first.
    if (from.pinned)
      return mixInto(stream, to, from.address, from.value);
#endif
    switch (pick(12)) {
    case 0:
      CHECK_OK(GPU(MemsetAsync)(to.address, word & 255, 4, stream));
      to.value = (word & 255) * 0x01010101;
      return;
    case 1:
      CHECK_OK(GPU(MemcpyAsync)(to.address, from.address, 4, GPU(MemcpyDefault), stream));
      to.value = from.value;
      return;
    case 2:
      CHECK_OK(GPU(MemcpyAsync)(to.address, &word, 4, GPU(MemcpyDefault), stream));
      to.value = word;
      return;
    case 3: CHECK_OK(GPU(MemcpyAsync)(&word, from.address, 4, GPU(MemcpyDefault), stream)); return expect(from, word);
    case 4: return to.pinned ? callHost(stream, to) : mixThroughPool(stream, to, from);
    case 5: return index > 2 ? mixInGraph(stream, to, from) : mixThroughPool(stream, to, from);
    default: return mixInto(stream, to, from.address, from.value);
    }
  }

  static void callHost(GPU(Stream_t) stream, Cell &cell) {
    CHECK_OK(GPU(LaunchHostFunc)(stream, [](void *word) { *static_cast<unsigned *>(word) *= 3; }, cell.address));
    cell.value *= 3;
  }

  void mixThroughPool(GPU(Stream_t) stream, Cell &to, Cell &from) {
    void *scratch;
    CHECK_OK(GPU(MallocAsync)(&scratch, 4, stream));
    CHECK_OK(GPU(MemcpyAsync)(scratch, from.address, 4, GPU(MemcpyDefault), stream));
    mixInto(stream, to, static_cast<unsigned *>(scratch), from.value);
    CHECK_OK(GPU(FreeAsync)(scratch, stream));
  }

  void mixInGraph(GPU(Stream_t) stream, Cell &to, Cell &from) {
    GPU(Graph_t) graph;
    GPU(GraphExec_t) executable;
    CHECK_OK(GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeRelaxed)));
    mix(stream, to.address, from.address, 1);
    mix(stream, from.address, to.address, 2);
    CHECK_OK(GPU(StreamEndCapture)(stream, &graph));
    CHECK_OK(GPU(GraphInstantiateWithFlags)(&executable, graph, 0));
    for (unsigned launches = 1 + pick(4); launches > 0; launches--) {
      CHECK_OK(GPU(GraphLaunch)(executable, stream));
      to.value = to.value * 31 + from.value + 1;
      from.value = from.value * 31 + to.value + 2;
    }
    CHECK_OK(GPU(GraphExecDestroy)(executable));
    CHECK_OK(GPU(GraphDestroy)(graph));
  }

  unsigned seed;
  std::mt19937 random;
  MixKernel mix;
  GPU(Stream_t) streams[streamCount] = {};
  GPU(Event_t) events[eventCount] = {};
  Clock clocks[streamCount] = {}, recorded[eventCount] = {}, host{};
  std::array<Cell, 12> cells;
  int accesses = 0;
};
