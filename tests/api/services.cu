// printf, the heap, the grid barrier, assert, and the reset that follows it.
// PROFILES: pocl intel level0 limited addresses
#include "check.h"

#include <cassert>
#include <cooperative_groups.h>
#include <set>
#include <sstream>
#include <string>
#include <unistd.h>

__device__ int survivors = 100;

__global__ void speak(const char *text) {
#ifdef __clang__
  printf("%d.%02u %s|%-*.*s|%#llx|%.2e%%\n", blockIdx.x, threadIdx.x, text, 4, 2, "abc", 1ull << 40, 0.5f);
#else
  // NVIDIA's printf takes no argument for a star.
  printf("%d.%02u %s|%-4.2s|%#llx|%.2e%%\n", blockIdx.x, threadIdx.x, text, "abc", 1ull << 40, 0.5f);
#endif
  assert(text[0] != '!' || threadIdx.x != 3);
  atomicAdd(&survivors, 1);
}

__global__ void count(int number) { printf("%d ", number); }

__global__ void useHeap(int **kept, size_t bytes) {
  int *&mine = kept[blockIdx.x * blockDim.x + threadIdx.x];
  if (bytes == 0) {
    atomicAdd(&survivors, *mine == static_cast<int>(&mine - kept));
    free(mine);
    return;
  }
  mine = static_cast<int *>(malloc(bytes));
  if (mine)
    *mine = &mine - kept;
}

__global__ void rotate(int *values, int turns) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  for (int turn = 0; turn < turns; turn++) {
    int next = values[(index + blockDim.x) % (gridDim.x * blockDim.x)];
    cooperative_groups::this_grid().sync();
    values[index] = next + 1;
    cooperative_groups::this_grid().sync();
  }
}

template <class Action> static std::string outputOf(FILE *stream, Action action) {
  FILE *file = tmpfile();
  int saved = dup(fileno(stream));
  dup2(fileno(file), fileno(stream));
  action();
  fflush(stream);
  dup2(saved, fileno(stream));
  std::string text(lseek(fileno(file), 0, SEEK_END), '\0');
  CHECK(pread(fileno(file), &text[0], text.size(), 0) == static_cast<ssize_t>(text.size()));
  return text;
}

static int survivorCount() {
  int count;
  CHECK_OK(cudaMemcpyFromSymbol(&count, survivors, sizeof count));
  return count;
}

static void eachLineIsPrintedOnce() {
  DeviceArray<char> text(std::vector<char>{'%', 'n', 0});
  cudaStream_t stream;
  CHECK_OK(cudaStreamCreate(&stream));
  for (cudaStream_t on : {cudaStream_t{}, stream, stream}) {
    std::istringstream output(outputOf(stdout, [&] {
      speak<<<5, 40, 0, on>>>(text);
      cudaStreamSynchronize(on);
    }));
    std::multiset<std::string> lines;
    for (std::string line; std::getline(output, line);)
      lines.insert(line);
    CHECK(lines.size() == 200 && lines.count("4.07 %n|ab  |0x10000000000|5.00e-01%") == 1);
  }
  CHECK(survivorCount() == 700);
}

static void streamsThatWaitForEachOtherPrintInOrder() {
  cudaStream_t streams[3] = {};
  for (int i : {1, 2})
    CHECK_OK(cudaStreamCreate(&streams[i]));
  std::string output = outputOf(stdout, [&] {
    int number = 0;
    // The null stream orders the others.
    for (int i : {2, 0, 1, 0, 2})
      count<<<1, 1, 0, streams[i]>>>(number++);
    cudaDeviceSynchronize();
  });
  CHECK(output == "0 1 2 3 4 ");
}

static void theHeapOutlivesKernels() {
  DeviceArray<int *> kept(256);
  int before = survivorCount();
  // Together, the rounds need several times the heap's size.
  for (int round = 0; round < 10; round++)
    for (size_t bytes : {10'000, 0})
      useHeap<<<4, 64>>>(kept, bytes);
  useHeap<<<4, 64>>>(kept, size_t{1} << 30);
  CHECK(kept.read() == std::vector<int *>(256) && survivorCount() == before + 2560);
}

static void blocksWaitForEachOther() {
  int blocks, turns = 3;
  CHECK_OK(cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0));
  std::vector<int> start(blocks * 64);
  for (size_t i = 0; i < start.size(); i++)
    start[i] = i * 10;
  DeviceArray<int> values(start);
  int *address = values;
  void *arguments[] = {&address, &turns};
  CHECK_CODE(cudaLaunchCooperativeKernel((void *)rotate, blocks * 1000, 64, arguments, 0, 0),
             cudaErrorCooperativeLaunchTooLarge);
  cudaGetLastError();
  CHECK_OK(cudaLaunchCooperativeKernel((void *)rotate, blocks, 64, arguments, 0, 0));
  std::vector<int> end = values.read();
  for (size_t i = 0; i < end.size(); i++)
    CHECK(end[i] == start[(i + 64 * turns) % end.size()] + turns);
}

static void anAssertSticksUntilReset() {
  char *text;
  CHECK_OK(cudaMallocManaged(&text, 2));
  text[0] = '!';
  text[1] = 0;
  cudaError_t code = cudaSuccess;
  std::string complaint = outputOf(stderr, [&] {
    outputOf(stdout, [&] {
      speak<<<1, 40>>>(text);
      code = cudaDeviceSynchronize();
    });
  });
  CHECK_CODE(code, cudaErrorAssert);
  for (const char *part : {"services.cu:", "speak", "block: [0,0,0], thread: [3,0,0]", "threadIdx.x != 3"})
    CHECK(complaint.find(part) != std::string::npos);
  CHECK_CODE(cudaMalloc(&text, 1), cudaErrorAssert);
#ifdef __clang__
  // NVIDIA's runtime needs a new process.
  CHECK_OK(cudaDeviceReset());
  cudaGetLastError();
  CHECK(survivorCount() == 100);
  eachLineIsPrintedOnce();
#endif
}

int main() {
  streamsThatWaitForEachOtherPrintInOrder();
  eachLineIsPrintedOnce();
  theHeapOutlivesKernels();
  blocksWaitForEachOther();
  anAssertSticksUntilReset();
}
