// Each way of reading a texture, and surfaces. Every texel holds its column.
#include "Feature.h"

#include <cuda_fp16.h>

namespace {

constexpr int side = 64;

template <class Texel> class Image {
public:
  explicit Image(cudaExtent extent, unsigned flags = 0, cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>()) {
    CHECK_OK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
    extent.depth = std::max<size_t>(extent.depth, 1);
    std::vector<Texel> texels(side * side * extent.depth);
    for (size_t i = 0; i < texels.size(); i++)
      texels[i] = static_cast<int>(i % side);
    cudaPitchedPtr rows{texels.data(), side * sizeof(Texel), side, side};
    cudaMemcpy3DParms copy{nullptr, {}, rows, resource.res.array.array, {}, {}, extent, cudaMemcpyHostToDevice};
    CHECK_OK(cudaMemcpy3D(&copy));
  }
  ~Image() {
    CHECK_OK(cudaDestroyTextureObject(object));
    CHECK_OK(cudaFreeArray(resource.res.array.array));
  }

  cudaTextureObject_t sampled(cudaTextureDesc sampling = {}) {
    CHECK_OK(cudaCreateTextureObject(&object, &resource, &sampling, nullptr));
    return object;
  }

  cudaResourceDesc resource{};

private:
  cudaTextureObject_t object = 0;
};

constexpr cudaExtent plane{side, side, 0}, cube{side, side, side};

__host__ __device__ int columnOf(int index) { return index % (side - 1); }
__device__ float rowOf(int index) { return index / side % side + .5f; }

struct Fetch {
  cudaTextureObject_t texture;
  __device__ int operator()(int i) const { return tex1Dfetch<int>(texture, columnOf(i)); }
};

struct Point {
  cudaTextureObject_t texture;
  __device__ int operator()(int i) const { return tex2D<float>(texture, columnOf(i), rowOf(i)); }
};

struct Mirrored {
  cudaTextureObject_t texture;
  __device__ int operator()(int i) const {
    return __float2int_rn(tex2D<float>(texture, -(columnOf(i) + .5f) / side, rowOf(i) / side) * 255);
  }
};

struct Trilinear {
  cudaTextureObject_t texture;
  __device__ int operator()(int i) const {
    return 2 * tex3D<float>(texture, columnOf(i) + 1, rowOf(i), rowOf(i / side));
  }
};

struct Layered {
  cudaTextureObject_t texture;
  __device__ int operator()(int i) const {
    return tex2DLayered<float>(texture, columnOf(i), rowOf(i), i / 4096 % side);
  }
};

struct Gather {
  cudaTextureObject_t texture;
  __device__ int operator()(int i) const {
    float4 four = tex2Dgather<float4>(texture, columnOf(i) + 1, rowOf(i));
    return (four.x + four.y + four.z + four.w) / 2;
  }
};

struct Rewrite {
  cudaSurfaceObject_t image;
  __device__ int operator()(int i) const {
    int value = surf2Dread<int>(image, columnOf(i) * 4, i / side % side);
    surf2Dwrite(value, image, columnOf(i) * 4, i / side % side);
    return value;
  }
};

int twoColumns(int index) { return 2 * columnOf(index) + 1; }

} // namespace

FEATURE(texture_fetch_1d) {
  std::vector<int> ramp(side);
  for (int i = 0; i < side; i++)
    ramp[i] = i;
  DeviceArray<int> texels(ramp);
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {texels, cudaCreateChannelDesc<int>(), side * sizeof(int)};
  cudaTextureDesc sampling{};
  cudaTextureObject_t object;
  CHECK_OK(cudaCreateTextureObject(&object, &resource, &sampling, nullptr));
  timeThreads(run, Fetch{object}, columnOf);
  CHECK_OK(cudaDestroyTextureObject(object));
}

FEATURE(texture_point_2d) { timeThreads(run, Point{Image<float>(plane).sampled()}, columnOf); }

FEATURE(texture_of_halves) {
  timeThreads(run, Point{Image<__half>(plane, 0, cudaCreateChannelDescHalf()).sampled()}, columnOf);
}

FEATURE(texture_normalized_bytes) {
  cudaTextureDesc sampling{};
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeMirror;
  sampling.readMode = cudaReadModeNormalizedFloat;
  sampling.normalizedCoords = 1;
  timeThreads(run, Mirrored{Image<unsigned char>(plane).sampled(sampling)}, columnOf);
}

FEATURE(texture_filter_3d) {
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  timeThreads(run, Trilinear{Image<float>(cube).sampled(sampling)}, twoColumns);
}

FEATURE(texture_layered) { timeThreads(run, Layered{Image<float>(cube, cudaArrayLayered).sampled()}, columnOf); }

FEATURE(texture_gather) { timeThreads(run, Gather{Image<float>(plane, cudaArrayTextureGather).sampled()}, twoColumns); }

FEATURE(surface) {
  Image<int> image(plane, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t object;
  CHECK_OK(cudaCreateSurfaceObject(&object, &image.resource));
  timeThreads(run, Rewrite{object}, columnOf);
  CHECK_OK(cudaDestroySurfaceObject(object));
}

// nvcc has dropped these.
#ifdef __clang__
texture<float, 2> reference;

struct ThroughReference {
  __device__ int operator()(int i) const { return tex2D(reference, columnOf(i), rowOf(i)); }
};

FEATURE(texture_reference) {
  Image<float> image(plane);
  CHECK_OK(cudaBindTextureToArray(reference, image.resource.res.array.array));
  timeThreads(run, ThroughReference(), columnOf);
  CHECK_OK(cudaUnbindTexture(reference));
}
#endif
