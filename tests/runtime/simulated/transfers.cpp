// Random copies and fills between every kind of memory of every device, against the same done to plain arrays.
#include "Program.h"
#include "check.h"

#include <cstring>
#include <random>

using namespace simulator;

namespace {

/// Enough for a staged copy of two chunks.
constexpr size_t areaBytes = (1 << 20) + 54321;

std::mt19937 generator;
size_t below(size_t limit) { return generator() % limit; }

struct Area {
  char *address = nullptr;
  bool pageable = false;
  std::vector<char> expected = std::vector<char>(areaBytes);
};

std::vector<Area> allocateAreas() {
  static char hostMemory[DeviceCount + 1][areaBytes];
  std::vector<Area> areas{{hostMemory[DeviceCount], true}};
  for (int device = 0; device < DeviceCount; device++) {
    CHECK_OK(cudaSetDevice(device));
    CHECK_OK(cudaMalloc(&areas.emplace_back().address, areaBytes));
    CHECK_OK(cudaMallocHost(&areas.emplace_back().address, areaBytes));
    CHECK_OK(cudaMallocManaged(&areas.emplace_back().address, areaBytes));
    CHECK_OK(cudaHostRegister(areas.emplace_back(hostMemory[device]).address, areaBytes, cudaHostRegisterMapped));
    void *alias;
    if (device != CoarseGpu)
      CHECK_OK(cudaHostGetDevicePointer(&alias, hostMemory[device], 0));
  }
  for (Area &area : areas) {
    uint32_t state = generator();
    for (char &byte : area.expected)
      byte = (state = state * 1664525 + 1013904223) >> 24;
    CHECK_OK(cudaMemcpy(area.address, area.expected.data(), areaBytes, cudaMemcpyDefault));
  }
  return areas;
}

void transfer(Area &to, const Area &from, cudaStream_t stream) {
  bool large = below(4) == 0;
  size_t height = large || below(2) ? 1 : 1 + below(20),
         width = large ? areaBytes - 3 - below(1 << 15) : 1 + below(300);
  if (large && below(2)) {
    height = 1 + below(50);
    width = width / height - 3;
  }
  size_t toPitch = width + below(2) * (large ? 1 : 7), fromPitch = width + below(2) * (large ? 3 : 100);
  size_t toOffset = below(areaBytes - toPitch * height + 1), fromOffset = below(areaBytes - fromPitch * height + 1);
  int value = below(256);
  bool fills = &to == &from;
  if (fills && to.pageable)
    return;
  CHECK_OK(fills ? cudaMemset2DAsync(to.address + toOffset, toPitch, value, width, height, stream)
                 : cudaMemcpy2DAsync(to.address + toOffset, toPitch, from.address + fromOffset, fromPitch, width,
                                     height, cudaMemcpyDefault, stream));
  for (size_t row = 0; row < height; row++) {
    char *target = &to.expected[toOffset + row * toPitch];
    fills ? std::memset(target, value, width)
          : std::memcpy(target, &from.expected[fromOffset + row * fromPitch], width);
  }
}

/// Such an upload returns early, which no other stream or device may notice.
void smallUploadsSeemComplete() {
  unsigned *cell;
  CHECK_OK(cudaSetDevice(DiscreteGpu));
  CHECK_OK(cudaMalloc(&cell, sizeof *cell));
  cudaStream_t readers[2];
  CHECK_OK(cudaStreamCreateWithFlags(&readers[0], cudaStreamNonBlocking));
  CHECK_OK(cudaSetDevice(CoarseGpu));
  CHECK_OK(cudaStreamCreateWithFlags(&readers[1], cudaStreamNonBlocking));
  CHECK_OK(cudaSetDevice(DiscreteGpu));
  for (unsigned round = 0, written = 0, seen = 0; round < 300; round++) {
    for (size_t left = 1 + below(3); left; left--)
      CHECK_OK(cudaMemcpy(cell, &++written, sizeof written, cudaMemcpyHostToDevice));
    if (round % 3 == 2)
      CHECK_OK(cudaStreamQuery(nullptr));
    CHECK_OK(cudaMemcpyAsync(&seen, cell, sizeof seen, cudaMemcpyDeviceToHost, readers[round % 2]));
    CHECK(seen == written);
  }
}

} // namespace

int main() {
  smallUploadsSeemComplete();
  std::vector<Area> areas = allocateAreas();
  std::vector<char> actual(areaBytes);
  for (int device = 0; device < DeviceCount; device++) {
    CHECK_OK(cudaSetDevice(device));
    cudaStream_t stream;
    CHECK_OK(cudaStreamCreate(&stream));
    for (Area &to : areas) {
      for (const Area &from : areas)
        if (&from == &to || below(3) == 0)
          transfer(to, from, stream);
      CHECK_OK(cudaStreamSynchronize(stream));
      CHECK_OK(cudaMemcpy(actual.data(), to.address, areaBytes, cudaMemcpyDefault));
      if (actual != to.expected)
        std::printf("device %d, area %td\n", device, &to - areas.data());
      CHECK(actual == to.expected);
    }
  }
}
