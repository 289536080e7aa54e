// Surface references, which nvcc has dropped.
// PROFILES: intel level0
#include "check.h"

surface<void, cudaSurfaceType2D> picture;

__global__ void brighten() {
  int value;
  surf2Dread(&value, picture, threadIdx.x * 4, threadIdx.y);
  surf2Dwrite(value + surf2Dread<int>(picture, 400, 0, cudaBoundaryModeZero) + 10, picture, threadIdx.x * 4,
              threadIdx.y);
}

int main() {
  std::vector<int> texels{1, 2, 3, 4};
  auto format = cudaCreateChannelDesc<int>();
  cudaArray_t array;
  const surfaceReference *found;
  CHECK_OK(cudaMallocArray(&array, &format, 2, 2, cudaArraySurfaceLoadStore));
  CHECK_OK(cudaMemcpy2DToArray(array, 0, 0, texels.data(), 8, 8, 2, cudaMemcpyHostToDevice));
  CHECK(!cudaGetSurfaceReference(&found, &picture) && found == &picture);
  CHECK_OK(cudaBindSurfaceToArray(picture, array));
  brighten<<<1, dim3(2, 2)>>>();
  CHECK_OK(cudaMemcpy2DFromArray(texels.data(), 8, array, 0, 0, 8, 2, cudaMemcpyDeviceToHost));
  CHECK(texels == std::vector<int>{11, 12, 13, 14});
}
