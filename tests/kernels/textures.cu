// PROFILES: intel pocl level0 limited
// Textures in every format, filter and address mode, and surfaces. Float texels have few digits, so filters are exact.
#include "recorded.h"

#include <cuda_fp16.h>

enum Shape { Line, Plane, Volume, Layers, Gather, Cube, Levels, Memory };

__device__ u64 mix(float4 texel) {
  return __float_as_uint(texel.x + 0) + u64(__float_as_uint(texel.y + 0)) * 1031 +
         (u64(__float_as_uint(texel.z + 0)) << 20) + (u64(__float_as_uint(texel.w + 0)) << 32);
}

template <Shape shape> __global__ void sample(Recorder out, cudaTextureObject_t texture, const float4 *points) {
  float4 at = points[blockIdx.x * blockDim.x + threadIdx.x];
  switch (shape) {
  case Line: return RECORD(tex1D<float>(texture, at.x));
  case Plane: return RECORD(mix(tex2D<float4>(texture, at.x, at.y)));
  case Volume: return RECORD(tex3D<float2>(texture, at.x, at.y, at.z).y + 0);
  case Layers: return RECORD(tex2DLayered<int>(texture, at.x, at.y, int(at.w)));
  case Gather: return RECORD(mix(tex2Dgather<float4>(texture, at.x, at.y, 1)));
  case Cube: return RECORD(texCubemap<float>(texture, at.x - 0.5f, at.y - 0.5f, at.z - 0.5f));
  case Levels: return RECORD(tex2DLod<float>(texture, at.x, at.y, rintf(at.w * 16) / 16));
  case Memory: return RECORD(tex1Dfetch<uchar2>(texture, int(at.x * 9)).y);
  }
}

struct Format {
  cudaChannelFormatKind kind;
  int bits, channels;
  bool normalized;

  cudaChannelFormatDesc description() const {
    return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0, kind};
  }
};
constexpr auto Float = cudaChannelFormatKindFloat, Signed = cudaChannelFormatKindSigned,
               Unsigned = cudaChannelFormatKindUnsigned;

class Scene {
public:
  Scene(int count, char **arguments)
      : recording(count, arguments,
                  {
#include "recorded/textures.txt"
                  }) {
  }

  std::vector<char> texels(Format format, size_t count) {
    std::vector<char> bytes(count * format.channels * format.bits / 8);
    for (size_t at = 0; at < bytes.size(); at += format.bits / 8) {
      float real = float(random.below(format.bits == 16 ? 4 : 60) + 1);
      u32 bits = u32(random.next() >> 16);
      if (format.kind == Float && format.bits == 16)
        bits = __half_as_ushort(__float2half(real));
      else if (format.kind == Float)
        memcpy(&bits, &real, sizeof bits);
      memcpy(&bytes[at], &bits, format.bits / 8);
    }
    return bytes;
  }

  void fill(cudaArray_t array, Format format, cudaExtent size) {
    cudaMemcpy3DParms copy{};
    copy.extent = {size.width, size.height ? size.height : 1, size.depth ? size.depth : 1};
    std::vector<char> bytes = texels(format, size.width * copy.extent.height * copy.extent.depth);
    copy.srcPtr = {bytes.data(), size.width * format.channels * format.bits / 8, size.width, copy.extent.height};
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    CHECK_OK(cudaMemcpy3D(&copy));
  }

  template <Shape shape> void run(cudaResourceDesc resource, Format format, cudaTextureDesc how, float scale) {
    how.readMode = format.normalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    cudaTextureObject_t texture;
    CHECK_OK(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
    // Half of the points are on a coarse grid, where ties and edges are.
    auto coordinate = [&] {
      return (random.below(2) ? float(random.below(3 << 20)) / (1 << 20) : float(random.below(90)) / 30) - 1;
    };
    std::vector<float4> points(sampleCount);
    for (float4 &point : points)
      point = {coordinate() * scale, coordinate() * scale, coordinate() * scale, coordinate() * 2};
    if (shape == Cube)
      for (float4 &point : points)
        point = {float(random.below(9)) / 8, float(random.below(9)) / 8, float(random.below(2)), 0};
    DeviceArray<float4> onDevice(points);
    recording.run(sample<shape>, texture, onDevice.data());
    CHECK_OK(cudaDestroyTextureObject(texture));
  }

  template <Shape shape> void runArray(Format format, cudaExtent size, cudaTextureDesc how, unsigned flags = 0) {
    cudaResourceDesc resource{};
    cudaChannelFormatDesc description = format.description();
    CHECK_OK(cudaMalloc3DArray(&resource.res.array.array, &description, size, flags));
    fill(resource.res.array.array, format, size);
    run<shape>(resource, format, how, how.normalizedCoords ? 1 : float(size.width));
    CHECK_OK(cudaFreeArray(resource.res.array.array));
  }

  Recording recording;

private:
  Random random;
};

cudaTextureDesc settings(int mode, bool linear, bool normalized, int dimensions = 3) {
  cudaTextureDesc how{};
  for (int axis = 0; axis < dimensions; axis++)
    how.addressMode[axis] = cudaTextureAddressMode(mode);
  how.filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint;
  how.normalizedCoords = normalized;
  how.borderColor[0] = 1, how.borderColor[1] = 0.25f;
  return how;
}

void checkArrays(Scene &scene) {
  for (int mode = 0; mode < 4; mode++) {
    for (int choice = 0; choice < 4; choice++) {
      scene.runArray<Line>({Float, 32, 1, false}, {1000, 0, 0}, settings(mode, choice & 1, choice & 2, 1));
      scene.runArray<Plane>({Float, 32, 4, false}, {5, 3, 0}, settings(mode, choice & 1, choice & 2));
    }
    scene.runArray<Volume>({Float, 32, 2, false}, {5, 3, 6}, settings(mode, true, true));
    scene.runArray<Gather>({Unsigned, 8, 2, true}, {5, 3, 0}, settings(mode, false, true), cudaArrayTextureGather);
  }
  for (Format format :
       {Format{Unsigned, 8, 4, true}, {Unsigned, 16, 2, true}, {Signed, 16, 1, true}, {Float, 16, 4, false}})
    for (bool linear : {false, true})
      scene.runArray<Plane>(format, {7, 6, 0}, settings(cudaAddressModeBorder, linear, true));
  scene.runArray<Plane>({Signed, 8, 4, true}, {16, 16, 0}, settings(cudaAddressModeWrap, false, true));
  scene.runArray<Volume>({Unsigned, 8, 2, true}, {4, 4, 4}, settings(cudaAddressModeClamp, true, false));
  for (int bits : {8, 16, 32})
    scene.runArray<Layers>({Signed, bits, 1, false}, {4, 5, 3}, settings(cudaAddressModeClamp, false, false),
                           cudaArrayLayered);
  for (bool linear : {false, true})
    scene.runArray<Cube>({Float, 32, 1, false}, {4, 4, 6}, settings(cudaAddressModeClamp, linear, true),
                         cudaArrayCubemap);
}

void checkMipmaps(Scene &scene) {
  Format format{Float, 32, 1, false};
  cudaChannelFormatDesc description = format.description();
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeMipmappedArray;
  CHECK_OK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &description, {16, 16, 0}, 4));
  for (unsigned level = 0; level < 4; level++) {
    cudaArray_t array;
    CHECK_OK(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    scene.fill(array, format, {16u >> level, 16u >> level, 0});
  }
  cudaTextureDesc how = settings(cudaAddressModeWrap, false, true);
  how.maxMipmapLevelClamp = 3;
  for (auto filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
    how.mipmapFilterMode = filter;
    scene.run<Levels>(resource, format, how, 1);
  }
  CHECK_OK(cudaFreeMipmappedArray(resource.res.mipmap.mipmap));
}

void checkMemory(Scene &scene) {
  Format bytes{Unsigned, 8, 2, false}, reals{Float, 32, 4, false};
  DeviceArray<char> line(scene.texels(bytes, 10)), rows(scene.texels(reals, 8 * 3));
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {line.data(), bytes.description(), 20};
  scene.run<Memory>(resource, bytes, {}, 1);
  resource = {};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {rows.data(), reals.description(), 5, 3, 8 * 16};
  scene.run<Plane>(resource, reals, settings(cudaAddressModeClamp, true, false), 5);
}

__global__ void paint(cudaSurfaceObject_t surface) {
  int x = int(threadIdx.x) - 1, y = int(threadIdx.y), z = int(threadIdx.z);
  surf3Dwrite(make_short2(short(x + 10 * y), short(z + 1)), surface, x * 4, y, z, cudaBoundaryModeZero);
}

__global__ void inspect(Recorder out, cudaSurfaceObject_t surface) {
  int x = int(threadIdx.x % 8) - 2, y = int(threadIdx.x / 8) - 2, z = int(blockIdx.x) - 2;
  short2 clamped = surf3Dread<short2>(surface, x * 4, y, z, cudaBoundaryModeClamp), zeroed;
  surf3Dread(&zeroed, surface, x * 4, y, z, cudaBoundaryModeZero);
  RECORD(clamped.x + 100 * clamped.y), RECORD(zeroed.x + 100 * zeroed.y);
}

void checkSurface(Scene &scene) {
  cudaChannelFormatDesc description = cudaCreateChannelDesc<short2>();
  cudaResourceDesc resource{};
  CHECK_OK(cudaMalloc3DArray(&resource.res.array.array, &description, {4, 3, 2}, cudaArraySurfaceLoadStore));
  cudaSurfaceObject_t surface;
  CHECK_OK(cudaCreateSurfaceObject(&surface, &resource));
  paint<<<1, dim3(6, 4, 3)>>>(surface);
  scene.recording.run(inspect, surface);
  CHECK_OK(cudaDestroySurfaceObject(surface));
  CHECK_OK(cudaFreeArray(resource.res.array.array));
}

int main(int count, char **arguments) {
  Scene scene(count, arguments);
  checkArrays(scene);
  checkMipmaps(scene);
  checkMemory(scene);
  checkSurface(scene);
  return scene.recording.finish();
}
