// Once a kernel is hot, a work-item of a processor runs several blocks. Each thread must still run once per launch.
// PROFILES: intel
#include "check.h"

#include <chrono>
#include <thread>

__global__ void visit(int *visits, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    visits[y * width + x] += x + 3 * y + 1;
}

void checkVisits(dim3 grid, dim3 block) {
  const int width = grid.x * block.x - 3, height = grid.y * block.y, launches = 100;
  DeviceArray<int> visits(width * height);
  for (int launch = 0; launch < launches; launch++) {
    visit<<<grid, block>>>(visits, width, height);
    // Leaves time for the variant to be compiled.
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  std::vector<int> got = visits.read();
  for (int i = 0; i < width * height; i++)
    CHECK(got[i] == launches * (i % width + 3 * (i / width) + 1));
}

int main() {
  checkVisits(dim3(8190), dim3(128));
  checkVisits(dim3(60, 64), dim3(16, 16));
}
