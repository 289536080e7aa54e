// Graphs, the module API and textures, each small and large.
#include "../../tests/support/check.h"
#include "../Timing.h"

#include <thread>

#ifndef __HIPCC__
#include <cuda.h>
#endif

__global__ void advance(unsigned *cells, unsigned by) { cells[blockIdx.x * blockDim.x + threadIdx.x] += by; }
__global__ void twiceOver(unsigned *cells) { cells[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }

__global__ void resample(float *result, GPU(TextureObject_t) image, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  result[y * side + x] = tex2D<float>(image, x + 1.f, y + .5f);
}

namespace {

template <class Step> void time(const Selection &selection, const std::string &name, Step step) {
  measure(selection, name.c_str(), step, [] { CHECK_OK(GPU(DeviceSynchronize)()); });
}

/// A chain of two alternating kernels, launched one by one and as a graph.
void graphs(const Selection &selection, int length, int blocks) {
  std::string shape = std::to_string(length) + "x" + std::to_string(blocks);
  if (!selection.includes("chain_" + shape) && !selection.includes("graph_" + shape) &&
      !selection.includes("graph_build_" + shape))
    return;
  DeviceArray<unsigned> cells(blocks * 128);
  GPU(Stream_t) stream;
  CHECK_OK(GPU(StreamCreate)(&stream));
  auto chain = [&] {
    for (int i = 0; i < length; i += 2) {
      twiceOver<<<blocks, 128, 0, stream>>>(cells);
      advance<<<blocks, 128, 0, stream>>>(cells, 1);
    }
  };
  GPU(GraphExec_t) exec = nullptr;
  auto build = [&] {
    GPU(Graph_t) graph;
    if (exec)
      CHECK_OK(GPU(GraphExecDestroy)(exec));
    CHECK_OK(GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeGlobal)));
    chain();
    CHECK_OK(GPU(StreamEndCapture)(stream, &graph));
    CHECK_OK(GPU(GraphInstantiateWithFlags)(&exec, graph, 0));
    CHECK_OK(GPU(GraphDestroy)(graph));
  };
  build();
  time(selection, "chain_" + shape, chain);
  time(selection, "graph_build_" + shape, build);
  auto replay = [&] { CHECK_OK(GPU(GraphLaunch)(exec, stream)); };
  // A runtime may improve a graph in the background once it has run often.
  for (int round = 0; round < 100 && selection.scale() && selection.includes("graph_" + shape); round++) {
    replay();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  time(selection, "graph_" + shape, replay);
  CHECK_OK(GPU(Memset)(cells, 0, blocks * 128 * sizeof(unsigned)));
  CHECK_OK(GPU(GraphLaunch)(exec, stream));
  CHECK(cells.read().back() == (length < 64 ? (1u << length / 2) - 1 : ~0u));
}

void moduleLaunches([[maybe_unused]] const Selection &selection) {
#ifndef __HIPCC__
  // By name, so that no compiler needs another library.
  decltype(&cuLaunchKernel) launch;
  CUfunction function;
  CHECK_OK(cudaGetDriverEntryPointByVersion("cuLaunchKernel", (void **)&launch, 12000, cudaEnableDefault));
  CHECK_OK(cudaGetFuncBySymbol(&function, (const void *)advance));
  for (unsigned blocks : {1, 1024}) {
    DeviceArray<unsigned> cells(blocks * 128);
    unsigned *pointer = cells, one = 1, launches = 0;
    void *arguments[] = {&pointer, &one};
    time(selection, "module_launch_" + std::to_string(blocks), [&] {
      CHECK_OK(launch(function, blocks, 1, 1, 128, 1, 1, 0, nullptr, arguments, nullptr));
      launches++;
    });
    CHECK(cells.read().back() == launches);
  }
#endif
}

void textures(const Selection &selection, const std::string &size, int side) {
  if (!selection.includes("array_upload_" + size) && !selection.includes("texture_create_" + size) &&
      !selection.includes("texture_filter_" + size))
    return;
  std::vector<float> ramp(side * side);
  for (size_t i = 0; i < ramp.size(); i++)
    ramp[i] = i % side;
  auto format = GPU(CreateChannelDesc)<float>();
  GPU(ResourceDesc) resource{};
  GPU(TextureDesc) sampling{};
  GPU(TextureObject_t) image;
  sampling.filterMode = GPU(FilterModeLinear);
  sampling.addressMode[0] = sampling.addressMode[1] = GPU(AddressModeClamp);
  GPU(Array_t) &array = resource.res.array.array;
  CHECK_OK(GPU(MallocArray)(&array, &format, side, side));
  auto upload = [&] {
    CHECK_OK(GPU(Memcpy2DToArray)(array, 0, 0, ramp.data(), side * 4, side * 4, side, GPU(MemcpyHostToDevice)));
  };
  upload();
  time(selection, "array_upload_" + size, upload);
  time(selection, "texture_create_" + size, [&] {
    CHECK_OK(GPU(CreateTextureObject)(&image, &resource, &sampling, nullptr));
    CHECK_OK(GPU(DestroyTextureObject)(image));
  });

  DeviceArray<float> result(ramp.size());
  CHECK_OK(GPU(CreateTextureObject)(&image, &resource, &sampling, nullptr));
  auto filter = [&] { resample<<<dim3(side / 32, side / 8), dim3(32, 8)>>>(result, image, side); };
  time(selection, "texture_filter_" + size, filter);
  filter();
  CHECK(result.read()[side + 3] == 3.5f);
  CHECK_OK(GPU(DestroyTextureObject)(image));
  CHECK_OK(GPU(FreeArray)(array));
}

} // namespace

void timeFeatures(const Selection &selection) {
  graphs(selection, 20, 1);
  graphs(selection, 20, 16);
  graphs(selection, 200, 1);
  moduleLaunches(selection);
  textures(selection, "small", 64);
  textures(selection, "large", selection.scale() ? 1024 : 128);
}
