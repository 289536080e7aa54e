// Volumes, arrays, hints, registered memory, pools and peers.
#include "Feature.h"

namespace {

struct Volume {
  explicit Volume(const Case &run) : side(run.size(8, 192, 3)), host(side * side * side, 3) {
    CHECK_OK(cudaMalloc3D(&device, extent()));
    CHECK_OK(cudaMemset3D(device, 0, extent()));
  }
  ~Volume() { CHECK_OK(cudaFree(device.ptr)); }

  cudaExtent extent() const { return {side, side, side}; }
  cudaPitchedPtr onHost() { return {host.data(), side, side, side}; }
  void copy(cudaPitchedPtr to, cudaPitchedPtr from, cudaArray_t toArray = nullptr, cudaArray_t fromArray = nullptr) {
    cudaMemcpy3DParms parameters{fromArray, {}, from, toArray, {}, to, extent(), cudaMemcpyDefault};
    CHECK_OK(cudaMemcpy3D(&parameters));
  }
  void checkDevice(char value) {
    host.assign(host.size(), 0);
    copy(onHost(), device);
    CHECK(host.back() == value);
  }

  size_t side;
  std::vector<char> host;
  cudaPitchedPtr device;
};

__global__ void addOne(int *values) { values[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

} // namespace

FEATURE(upload_3d) {
  Volume volume(run);
  run.time([&] { volume.copy(volume.device, volume.onHost()); });
  volume.checkDevice(3);
}

FEATURE(memset_3d) {
  Volume volume(run);
  run.time([&] { CHECK_OK(cudaMemset3D(volume.device, 5, volume.extent())); });
  volume.checkDevice(5);
}

FEATURE(array_round_trip_3d) {
  Volume volume(run);
  auto format = cudaCreateChannelDesc<char>();
  cudaArray_t array;
  CHECK_OK(cudaMalloc3DArray(&array, &format, volume.extent()));
  run.time([&] {
    volume.copy({}, volume.onHost(), array);
    volume.copy(volume.device, {}, nullptr, array);
  });
  volume.checkDevice(3);
  CHECK_OK(cudaFreeArray(array));
}

FEATURE(advise_and_prefetch) {
  int count = run.size(256, 1 << 14), *values, launches = 0;
  CHECK_OK(cudaMallocManaged(&values, count * sizeof(int)));
  std::fill_n(values, count, 0);
  cudaMemLocation device{cudaMemLocationTypeDevice, 0};
  run.time([&] {
    CHECK_OK(cudaMemAdvise(values, count * sizeof(int), cudaMemAdviseSetPreferredLocation, device));
    CHECK_OK(cudaMemPrefetchAsync(values, count * sizeof(int), device, 0, nullptr));
    addOne<<<count / 64, 64>>>(values);
    launches++;
  });
  CHECK(values[count - 1] == launches);
  CHECK_OK(cudaFree(values));
}

FEATURE(register_and_use) {
  std::vector<int> values(run.size(256, 1 << 20));
  int launches = 0;
  run.time([&] {
    int *mapped;
    CHECK_OK(cudaHostRegister(values.data(), values.size() * sizeof(int), cudaHostRegisterMapped));
    CHECK_OK(cudaHostGetDevicePointer(&mapped, values.data(), 0));
    addOne<<<values.size() / 64, 64>>>(mapped);
    CHECK_OK(cudaDeviceSynchronize());
    CHECK_OK(cudaHostUnregister(values.data()));
    launches++;
  });
  CHECK(values.back() == launches);
}

FEATURE(pointer_attributes) {
  std::vector<void *> crowd(run.count(1, 10'000));
  for (void *&memory : crowd)
    CHECK_OK(cudaMalloc(&memory, 256));
  cudaPointerAttributes attributes{};
  run.time([&] { CHECK_OK(cudaPointerGetAttributes(&attributes, crowd[crowd.size() / 2])); });
  CHECK(attributes.type == cudaMemoryTypeDevice);
  for (void *memory : crowd)
    CHECK_OK(cudaFree(memory));
}

FEATURE(pool_of_mixed_sizes) {
  std::vector<void *> blocks(run.count(4, 1000));
  run.time([&] {
    for (size_t i = 0; i < blocks.size(); i++)
      CHECK_OK(cudaMallocAsync(&blocks[i], 256 << i % 9, nullptr));
    for (void *block : blocks)
      CHECK_OK(cudaFreeAsync(block, nullptr));
  });
}

/// To the last device, which may be the only one.
FEATURE(peer_copy) {
  int devices;
  DeviceArray<char> from(std::vector<char>(run.size(256, 8 << 20), 7));
  size_t bytes = from.read().size();
  CHECK_OK(cudaGetDeviceCount(&devices));
  CHECK_OK(cudaSetDevice(devices - 1));
  DeviceArray<char> to(bytes);
  run.time([&] { CHECK_OK(cudaMemcpyPeer(to, devices - 1, from, 0, bytes)); });
  CHECK(to.read().back() == 7);
  CHECK_OK(cudaSetDevice(0));
}
