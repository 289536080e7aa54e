// Fails each backend call of one scenario in turn. The scenario must then give an error or the right result, and after
// a reset it must work and leave nothing behind.
// usage: faults [STRIDE]. Each call fails in three ways; a stride of 2 tries every other of these cases.
#include "Program.h"
#include "check.h"

#include <thread>

using namespace simulator;
using chip::backend::Error;

#define TRY(call)                                                                                                      \
  if (cudaError_t code = call)                                                                                         \
  return code

namespace {

struct Scenario {
  unsigned *device = nullptr, *pinned = nullptr, *managed = nullptr, *pooled = nullptr, *alias = nullptr;
  std::vector<unsigned> pageable = std::vector<unsigned>((1 << 18) + 1, 5);
  unsigned registered = 2, result = 0;
  cudaStream_t stream = nullptr;
  cudaEvent_t start = nullptr, stop = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;

  cudaError_t allocate() {
    TRY(cudaMalloc(&device, pageable.size() * 4));
    TRY(cudaMallocHost(&pinned, 4));
    TRY(cudaMallocManaged(&managed, 4));
    TRY(cudaHostRegister(&registered, 4, cudaHostRegisterMapped));
    TRY(cudaHostGetDevicePointer(reinterpret_cast<void **>(&alias), &registered, 0));
    TRY(cudaStreamCreate(&stream));
    TRY(cudaEventCreate(&start));
    TRY(cudaEventCreate(&stop));
    *pinned = *managed = 0;
    return cudaMallocAsync(&pooled, 4, stream);
  }

  cudaError_t replay() {
    TRY(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    TRY(launch("mix", stream, {managed, pinned, 0}));
    TRY(launch("mix", stream, {managed, alias, 0}));
    TRY(cudaStreamEndCapture(stream, &graph));
    TRY(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    TRY(cudaGraphLaunch(executable, stream));
    return cudaGraphLaunch(executable, stream);
  }

  cudaError_t run() {
    TRY(allocate());
    TRY(cudaEventRecord(start));
    TRY(cudaMemcpy(device, pageable.data(), pageable.size() * 4, cudaMemcpyDefault));
    TRY(launch("mix", nullptr, {pinned, device + (1 << 18), 1}));
    TRY(cudaMemset2DAsync(device, 512, 0, 4, 2, stream));
    TRY(cudaMemcpyAsync(pooled, pageable.data(), 4, cudaMemcpyDefault, stream));
    TRY(cudaLaunchHostFunc(stream, [](void *word) { ++*static_cast<unsigned *>(word); }, pinned));
    TRY(replay());
    TRY(launch("mix", stream, {managed, pooled, 0}));
    TRY(cudaFreeAsync(pooled, stream));
    TRY(cudaEventRecord(stop, stream));
    TRY(cudaEventSynchronize(stop));
    float milliseconds;
    TRY(cudaEventElapsedTime(&milliseconds, start, stop));
    TRY(cudaMemcpy(&result, managed, 4, cudaMemcpyDefault));
    CHECK(result == (((7u * 31 + 2) * 31 + 7) * 31 + 2) * 31 + 5);
    TRY(cudaHostUnregister(&registered));
    TRY(cudaFree(managed));
    return cudaFree(device);
  }

  cudaError_t cleanUp() const {
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
    return cudaDeviceReset();
  }
};

/// Threads may still hold a signal for a moment after they have given it.
bool settlesAt(long most) {
  for (int attempt = 0; attempt < 2000 && liveObjects() > most; attempt++)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return liveObjects() <= most;
}

constexpr int notStruck = 77;
/// A slab for each of the module's variables and the doorbell, and three signals for each of two timelines.
constexpr long keptObjects = 8;

void inject(int device, long call, Error::Kind kind) {
  CHECK_OK(cudaSetDevice(device));
  failCall(call, kind);
  Scenario wounded;
  cudaError_t code = wounded.run();
  wounded.cleanUp();
  bool struck = stopFailing();
  CHECK(code != cudaErrorUnknown && (struck || code == cudaSuccess));
  CHECK_OK(cudaDeviceReset());

  // A kernel that the driver has refused to build stays refused.
  Scenario healthy;
  cudaError_t again = healthy.run();
  CHECK(again == cudaSuccess || (again == code && kind == Error::BuildFailed));
  CHECK_OK(healthy.cleanUp());
  CHECK(settlesAt(keptObjects));
  std::exit(struck ? 0 : notStruck);
}

} // namespace

int main(int count, char **words) {
  long stride = count > 1 ? std::stol(words[1]) : 1, injected = 0;
  setenv("CHIP_LOGLEVEL", "off", 0);
  for (int device = 0; device < DeviceCount; device++)
    for (long step = 0;; step += stride, injected++) {
      long call = step / 3;
      auto kind = std::array{Error::OutOfMemory, Error::DeviceLost, Error::BuildFailed}[step % 3];
      int status = inChild([&] { inject(device, call, kind); });
      if (status == notStruck)
        break;
      if (status)
        std::printf("device %d, call %ld, kind %d: status %d\n", device, call, kind, status);
      CHECK(status == 0);
    }
  std::printf("%ld faults injected\n", injected);
  CHECK(injected * stride > 300);
}
