// What the API's calls cost. bare_opencl.cpp measures the same things under the same names.
#include "../../tests/support/check.h"
#include "../Timing.h"

__global__ void increment(int *value, int by) { *value += by; }

/// A loop bound is worth specialising on, while it stays the same.
__global__ void addSteps(int *value, unsigned limit) {
  for (unsigned step = limit; step < limit + 1 + limit % 2; step++)
    *value += 1;
}

void timeFeatures(const Selection &selection);
void timeMemory(const Selection &selection);

int main(int count, char **words) {
  Selection selection{count, words};
  auto time = [&](const char *name, auto step) {
    measure(selection, name, step, [] { CHECK_OK(GPU(DeviceSynchronize)()); });
  };
  DeviceArray<int> value(1);
  GPU(Stream_t) stream, other;
  GPU(Event_t) event, reply;
  CHECK_OK(GPU(StreamCreate)(&stream));
  CHECK_OK(GPU(StreamCreate)(&other));
  CHECK_OK(GPU(EventCreateWithFlags)(&event, GPU(EventDisableTiming)));
  CHECK_OK(GPU(EventCreateWithFlags)(&reply, GPU(EventDisableTiming)));

  int launches = 0;
  auto launch = [&](GPU(Stream_t) on) {
    increment<<<1, 1, 0, on>>>(value, 1);
    launches++;
  };
  time("launch", [&] { launch(stream); });
  time("launch_and_wait", [&] {
    launch(stream);
    CHECK_OK(GPU(StreamSynchronize)(stream));
  });
  time("launch_across_streams", [&] {
    launch(stream);
    CHECK_OK(GPU(EventRecord)(event, stream));
    CHECK_OK(GPU(StreamWaitEvent)(other, event, 0));
    launch(other);
    CHECK_OK(GPU(EventRecord)(reply, other));
    CHECK_OK(GPU(StreamWaitEvent)(stream, reply, 0));
  });
  CHECK(value.read()[0] == launches);

  DeviceArray<int> steps(1);
  unsigned limit = 0;
  time("launch_changing_argument", [&] { addSteps<<<1, 1, 0, stream>>>(steps, limit++); });
  CHECK(steps.read()[0] == static_cast<int>(limit + limit / 2));

  int word = 0;
  time("download_4_bytes", [&] { CHECK_OK(GPU(Memcpy)(&word, value, sizeof word, GPU(MemcpyDeviceToHost))); });
  time("upload_4_bytes", [&] { CHECK_OK(GPU(Memcpy)(value, &word, sizeof word, GPU(MemcpyHostToDevice))); });
  time("allocate_and_free_1_mib", [&] {
    void *memory;
    CHECK_OK(GPU(Malloc)(&memory, 1 << 20));
    CHECK_OK(GPU(Free)(memory));
  });

  size_t bytes = size_t{std::max(1u, 8u * selection.scale())} << 20;
  std::vector<char> pageable(bytes, 1);
  DeviceArray<char> large(bytes);
  void *pinned;
  CHECK_OK(GPU(HostAlloc)(&pinned, bytes, 0));
  time("upload_pageable", [&] { CHECK_OK(GPU(Memcpy)(large, pageable.data(), bytes, GPU(MemcpyHostToDevice))); });
  time("download_pageable", [&] { CHECK_OK(GPU(Memcpy)(pageable.data(), large, bytes, GPU(MemcpyDeviceToHost))); });
  time("download_pinned", [&] { CHECK_OK(GPU(Memcpy)(pinned, large, bytes, GPU(MemcpyDeviceToHost))); });
  time("upload_pinned", [&] { CHECK_OK(GPU(Memcpy)(large, pinned, bytes, GPU(MemcpyHostToDevice))); });
  time("memset", [&] { CHECK_OK(GPU(MemsetAsync)(large, 7, bytes, stream)); });
  timeFeatures(selection);
  timeMemory(selection);
}
