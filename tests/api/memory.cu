// Every kind of memory, its copies and fills, and what misuse returns.
// PROFILES: pocl intel level0 limited addresses
#include "check.h"

#include <cstdint>
#include <cstring>
#include <numeric>

struct Link {
  int *target;
};

__managed__ int total = 5;
__device__ int table[4] = {1, 2, 3, 4};
__device__ int *third = &table[2];

__global__ void addThrough(const Link *link) {
  link->target[threadIdx.x] += *third;
  atomicAdd(&total, 1);
}

static void addThreeTo(int *target, cudaStream_t stream = nullptr) {
  static auto *link = new DeviceArray<Link>(1);
  Link value{target};
  CHECK_OK(cudaMemcpyAsync(*link, &value, sizeof value, cudaMemcpyHostToDevice, stream));
  addThrough<<<1, 8, 0, stream>>>(*link);
  CHECK_OK(cudaGetLastError());
}

static void hostVisibleMemoryIsCoherent() {
  int *managed, *pinned, *alias;
  std::vector<int> own(64);
  CHECK_OK(cudaMallocManaged(&managed, 256));
  CHECK_OK(cudaMallocHost(&pinned, 256));
  CHECK_OK(cudaHostRegister(own.data(), 256, cudaHostRegisterMapped));
  CHECK_CODE(cudaHostRegister(own.data() + 4, 16, 0), cudaErrorHostMemoryAlreadyRegistered);
  cudaGetLastError();
  CHECK_OK(cudaHostGetDevicePointer(reinterpret_cast<void **>(&alias), own.data() + 8, 0));
  for (int round = 1; round <= 3; round++) {
    managed[9] = pinned[9] = own[9] = total = round;
    for (int *target : {managed + 8, pinned + 8, alias})
      addThreeTo(target);
    CHECK_OK(round == 1 ? cudaDeviceSynchronize() : cudaStreamSynchronize(nullptr));
    CHECK(managed[9] == round + 3 && pinned[9] == round + 3 && own[9] == round + 3 && total == round + 24);
  }
  CHECK_OK(cudaMemset(managed, 1, 256));
  CHECK_OK(cudaMemcpy(pinned, managed, 256, cudaMemcpyDefault));
  CHECK(pinned[63] == 0x01010101);

  cudaPointerAttributes attributes;
  CHECK_OK(cudaPointerGetAttributes(&attributes, pinned + 3));
  CHECK(attributes.type == cudaMemoryTypeHost && attributes.hostPointer == pinned + 3);
  CHECK_OK(cudaPointerGetAttributes(&attributes, managed));
  CHECK(attributes.type == cudaMemoryTypeManaged && attributes.devicePointer == managed);
  CHECK_OK(cudaHostUnregister(own.data()));
  CHECK_OK(cudaPointerGetAttributes(&attributes, own.data()));
  CHECK(attributes.type == cudaMemoryTypeUnregistered);
  CHECK_OK(cudaFree(managed));
  CHECK_OK(cudaFreeHost(pinned));
}

static void adviceIsReadBack() {
  void *managed;
  int users[3] = {};
  CHECK_OK(cudaMallocManaged(&managed, 4096));
  for (auto type : {cudaMemLocationTypeHost, cudaMemLocationTypeDevice})
    CHECK_OK(cudaMemAdvise(managed, 4096, cudaMemAdviseSetAccessedBy, cudaMemLocation{type, 0}));
  CHECK_OK(cudaMemRangeGetAttribute(users, sizeof users, cudaMemRangeAttributeAccessedBy, managed, 4096));
  CHECK(users[0] == 0 && users[1] == cudaCpuDeviceId && users[2] == cudaInvalidDeviceId);
  CHECK_OK(cudaFree(managed));
}

static void boxesAreFilledInPlace() {
  cudaPitchedPtr volume;
  CHECK_OK(cudaMalloc3D(&volume, make_cudaExtent(10, 4, 3)));
  CHECK(volume.pitch >= 10);
  CHECK_OK(cudaMemset3D(volume, 1, make_cudaExtent(10, 4, 3)));
  CHECK_OK(cudaMemset3DAsync(volume, 2, make_cudaExtent(7, 3, 2)));
  CHECK_OK(cudaMemset2D(static_cast<char *>(volume.ptr) + 1, volume.pitch, 3, 2, 5));
  char rows[12][11] = {};
  CHECK_OK(cudaMemcpy2D(rows, 11, volume.ptr, volume.pitch, 10, 12, cudaMemcpyDeviceToHost));
  for (int y = 0; y < 12; y++)
    for (int x = 0; x < 11; x++)
      CHECK(rows[y][x] == (x == 10 ? 0 : y < 5 && (x == 1 || x == 2) ? 3 : x < 7 && y < 8 && y % 4 < 3 ? 2 : 1));
  CHECK_CODE(cudaMemcpy2D(rows, 9, volume.ptr, volume.pitch, 10, 12, cudaMemcpyDefault), cudaErrorInvalidPitchValue);
  CHECK_CODE(cudaGetLastError(), cudaErrorInvalidPitchValue);
  CHECK_OK(cudaFree(volume.ptr));
}

static void largeCopiesArriveWhole() {
  std::vector<int> values(3'000'001);
  std::iota(values.begin(), values.end(), 7);
  DeviceArray<int> first(values), second(values.size());
  CHECK_OK(cudaMemcpy(second, first, values.size() * sizeof(int), cudaMemcpyDeviceToDevice));
  CHECK(second.read() == values);
}

static void symbolsAreCopied() {
  int pair[2] = {8, 9}, back[4];
  size_t bytes;
  CHECK_OK(cudaMemcpyToSymbol(table, pair, sizeof pair));
  CHECK_OK(cudaMemcpyFromSymbolAsync(back, table, 12, 4, cudaMemcpyDeviceToHost));
  CHECK_OK(cudaGetSymbolSize(&bytes, table));
  CHECK_OK(cudaDeviceSynchronize());
  CHECK(back[0] == 9 && back[2] == 4 && bytes == 16);
  CHECK_CODE(cudaMemcpyToSymbol(table, pair, 8, 12), cudaErrorInvalidValue);
  CHECK_CODE(cudaMemcpyToSymbol(table, pair, 8, 0, cudaMemcpyDeviceToHost), cudaErrorInvalidMemcpyDirection);
  CHECK_CODE(cudaMemcpyToSymbol(back, pair, 8), cudaErrorInvalidSymbol);
  cudaGetLastError();
}

static uint64_t counter(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  uint64_t value;
  CHECK_OK(cudaMemPoolGetAttribute(pool, attribute, &value));
  return value;
}

static void poolsReuseInStreamOrder() {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t pool;
  cudaStream_t stream;
  uint64_t keepAll = UINT64_MAX;
  CHECK_OK(cudaMemPoolCreate(&pool, &properties));
  CHECK_OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keepAll));
  CHECK_OK(cudaStreamCreate(&stream));
  int *first, *second, result;
  CHECK_OK(cudaMallocFromPoolAsync(&first, 4096, pool, stream));
  addThreeTo(first, stream);
  CHECK_OK(cudaFreeAsync(first, stream));
  CHECK_OK(cudaMallocFromPoolAsync(&second, 4096, pool, stream));
  CHECK_OK(cudaMemsetAsync(second, 0, 4096, stream));
  addThreeTo(second, stream);
  CHECK_OK(cudaMemcpyAsync(&result, second, sizeof result, cudaMemcpyDeviceToHost, stream));
  CHECK(first == second && counter(pool, cudaMemPoolAttrUsedMemCurrent) == 4096);
  CHECK_OK(cudaFreeAsync(second, stream));
  CHECK_OK(cudaStreamSynchronize(stream));
  CHECK(result == 3 && counter(pool, cudaMemPoolAttrReservedMemCurrent) >= 4096);
  CHECK_OK(cudaMemPoolTrimTo(pool, 0));
  CHECK(counter(pool, cudaMemPoolAttrReservedMemCurrent) == 0);
  CHECK_OK(cudaMemPoolDestroy(pool));
  CHECK_OK(cudaStreamDestroy(stream));
}

static void misuseIsRefused() {
  void *memory;
  int word = 0;
  CHECK_CODE(cudaMalloc(&memory, SIZE_MAX), cudaErrorMemoryAllocation);
  CHECK_CODE(cudaMallocManaged(&memory, size_t{1} << 60), cudaErrorMemoryAllocation);
  CHECK_CODE(cudaFree(&word), cudaErrorInvalidValue);
  CHECK_OK(cudaMalloc(&memory, 64));
  CHECK_CODE(cudaFree(static_cast<char *>(memory) + 1), cudaErrorInvalidValue);
  CHECK_CODE(cudaFreeHost(memory), cudaErrorInvalidValue);
  CHECK_CODE(cudaMemset(memory, 0, 64 << 20), cudaErrorInvalidValue);
  CHECK_CODE(cudaMemcpy(memory, &word, 4, static_cast<cudaMemcpyKind>(7)), cudaErrorInvalidMemcpyDirection);
  CHECK_OK(cudaFree(memory));
  CHECK_CODE(cudaFree(memory), cudaErrorInvalidValue);
  CHECK_CODE(cudaMemcpy(nullptr, &word, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  CHECK_CODE(cudaGetLastError(), cudaErrorInvalidValue);
}

#ifdef __clang__
/// The runtime outlives main, which NVIDIA's does not.
static struct Late {
  ~Late() {
    DeviceArray<int> values(8);
    addThreeTo(values);
    if (values.read()[7] != 3)
      std::_Exit(1);
  }
} late;
#endif

int main() {
  misuseIsRefused();
  hostVisibleMemoryIsCoherent();
  adviceIsReadBack();
  boxesAreFilledInPlace();
  largeCopiesArriveWhole();
  symbolsAreCopied();
  poolsReuseInStreamOrder();
}
