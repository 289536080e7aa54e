// What the other kinds of memory, and the services of kernels, cost.
#include "../../tests/support/check.h"
#include "../Timing.h"

#include <fcntl.h>
#include <unistd.h>

namespace {

__global__ void bump(int *value) { *value += 1; }
__global__ void speak() { printf("thread %d of %s\n", threadIdx.x, "a block"); }

__global__ void useHeap(int *failures) {
  void *memory = malloc(64);
  if (!memory)
    atomicAdd(failures, 1);
  free(memory);
}

void wait() { CHECK_OK(GPU(DeviceSynchronize)()); }

void timePrintf(const Selection &selection) {
  int screen = dup(STDOUT_FILENO), nowhere = open("/dev/null", O_WRONLY);
  auto step = [&] {
    dup2(nowhere, STDOUT_FILENO);
    speak<<<4, 256>>>();
    wait();
    std::fflush(stdout);
    dup2(screen, STDOUT_FILENO);
  };
  measure(selection, "printf_1024_lines", step, wait);
}

} // namespace

void timeMemory(const Selection &selection) {
  auto time = [&](const char *name, auto step) { measure(selection, name, step, wait); };
  size_t rows = std::max(1, 1024 * selection.scale()), pitch = 8192, width = 8000;
  DeviceArray<char> one(rows * pitch), other(rows * pitch);
  std::vector<char> pageable(rows * width);
  auto copy = [&](void *to, size_t toPitch, const void *from, size_t fromPitch) {
    CHECK_OK(GPU(Memcpy2D)(to, toPitch, from, fromPitch, width, rows, GPU(MemcpyDefault)));
  };
  time("upload_2d", [&] { copy(one, pitch, pageable.data(), width); });
  time("download_2d", [&] { copy(pageable.data(), width, one, pitch); });
  time("copy_2d_on_device", [&] { copy(one, pitch, other, pitch); });
  time("copy_4_bytes_on_device", [&] { CHECK_OK(GPU(Memcpy)(one, other, 4, GPU(MemcpyDeviceToDevice))); });
  time("memset_4_bytes", [&] { CHECK_OK(GPU(Memset)(one, 7, 4)); });
  time("memset_2d", [&] { CHECK_OK(GPU(Memset2D)(one, pitch, 7, width, rows)); });
  time("allocate_and_free_in_stream", [&] {
    void *memory;
    CHECK_OK(GPU(MallocAsync)(&memory, 1 << 20, nullptr));
    CHECK_OK(GPU(FreeAsync)(memory, nullptr));
  });

  DeviceArray<int> word(1);
  time("heap_1024_threads", [&] { useHeap<<<4, 256>>>(word); });
  CHECK(word.read()[0] == 0);
  timePrintf(selection);

  int *managed, launches = 0;
  CHECK_OK(GPU(MallocManaged)(&managed, 1 << 20));
  *managed = 0;
  time("managed_round_trip", [&] {
    bump<<<1, 1>>>(managed);
    wait();
    CHECK(*managed == ++launches);
  });
  CHECK_OK(GPU(Free)(managed));

  std::vector<void *> crowd(selection.scale() && selection.includes("launch_among_100000_allocations") ? 100'000 : 0);
  for (void *&memory : crowd)
    CHECK_OK(GPU(Malloc)(&memory, 256));
  time("launch_among_100000_allocations", [&] { bump<<<1, 1>>>(word); });
}
