// The Level Zero calls that each launch makes. Runs on the test driver, which counts them:
//   scripts/on level0 scripts/run benchmarks/level0_calls.cu
#include "../tests/level0/driver/Controls.h"
#include "../tests/support/check.h"

__global__ void increment(unsigned *total, unsigned by) { atomicAdd(total, by); }

int main() {
  // The runtime marks its progress once in 1024 submissions; these all fit before the first mark of a new stream.
  constexpr int warmUp = 300, launches = 500;
  DeviceArray<unsigned> total(std::vector<unsigned>{0});
  unsigned expected = 0;

  auto count = [&](const char *name, auto value) {
    cudaStream_t stream;
    CHECK_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    for (int i = 0; i < warmUp + launches; i++) {
      if (i == warmUp)
        takeZeCalls();
      increment<<<1, 1, 0, stream>>>(total, value(i));
      expected += value(i);
    }
    ZeCalls calls = takeZeCalls();
    std::printf("%s\n", name);
    for (const auto &[function, number] : calls)
      std::printf("  %-36s %.3f\n", function.c_str(), double(number) / launches);
    CHECK_OK(cudaStreamSynchronize(stream));
    return calls;
  };
  if (!zeTestControls()) {
    std::puts("This needs the test driver: run it under scripts/on level0.");
    return 1;
  }

  const ZeCalls::value_type append{"zeCommandListAppendLaunchKernel", launches};
  CHECK((count("the same launch again", [](int) { return 1u; }) == ZeCalls{append}));
  CHECK((count("a new argument each time", [](int i) { return unsigned(i); }) ==
         ZeCalls{append, {"zeKernelSetArgumentValue", launches}}));
  CHECK(total.read()[0] == expected);
}
