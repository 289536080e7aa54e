// Random copies and fills within a GPU's memory, before and after they start to run as kernels.
// PROFILES: level0 limited
#include "RuntimeLog.h"

#include <cstring>
#include <random>

namespace {

constexpr size_t areaBytes = 1 << 16;

std::mt19937 generator;
size_t below(size_t limit) { return generator() % limit; }

std::vector<char> randomBytes() {
  std::vector<char> bytes(areaBytes);
  for (char &byte : bytes)
    byte = static_cast<char>(generator());
  return bytes;
}

struct Placement {
  size_t offset, pitch, height;

  Placement(const hipExtent &extent, size_t unit)
      : offset(below(40) * unit), pitch(extent.width + below(3) * unit), height(extent.height + below(2)) {}
  size_t at(size_t row, size_t slice) const { return offset + (slice * height + row) * pitch; }
  hipPitchedPtr in(char *area) const { return make_hipPitchedPtr(area + offset, pitch, pitch, height); }
};

struct Areas {
  std::vector<char> source = randomBytes(), expected = randomBytes();
  DeviceArray<char> from{source}, to{expected};

  void transferBox() {
    size_t unit = size_t{1} << 2 * below(3);
    hipExtent extent = make_hipExtent((1 + below(50)) * unit, 1 + below(9), 1 + below(4));
    Placement target(extent, unit), origin(extent, unit);
    int value = static_cast<int>(below(256));
    bool fills = below(2);
    hipMemcpy3DParms copy{};
    copy.dstPtr = target.in(to);
    copy.srcPtr = origin.in(from);
    copy.extent = extent;
    copy.kind = hipMemcpyDeviceToDevice;
    CHECK_OK(fills ? hipMemset3D(copy.dstPtr, value, extent) : hipMemcpy3D(&copy));
    for (size_t slice = 0; slice < extent.depth; slice++)
      for (size_t row = 0; row < extent.height; row++)
        fills ? std::memset(&expected[target.at(row, slice)], value, extent.width)
              : std::memcpy(&expected[target.at(row, slice)], &source[origin.at(row, slice)], extent.width);
  }

  void fillWords() {
    size_t offset = 4 * below(40), count = 1 + below(100);
    int value = static_cast<int>(generator());
    CHECK_OK(hipMemsetD32(to + offset, value, count));
    for (size_t i = 0; i < count; i++)
      std::memcpy(&expected[offset + 4 * i], &value, 4);
  }

  void exercise(int rounds) {
    for (int round = 0; round < rounds; round++) {
      round % 4 ? transferBox() : fillWords();
      CHECK(to.read() == expected);
    }
  }
};

} // namespace

int main() {
  RuntimeLog log;
  Areas areas;
  areas.exercise(30);
  log.await("now run as kernels");
  areas.exercise(300);
}
