// PROFILES: intel
// The device library as HIP programs spell it.
#include "check.h"

#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hipcub/hipcub.hpp>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/reduce.h>

__global__ void spellings(float *out) {
  using Reduce = hipcub::BlockReduce<int, 64>;
  __shared__ Reduce::TempStorage room;
  int total = Reduce(room).Reduce(int(threadIdx.x), hipcub::Sum());
  float neighbour = __shfl_xor(__half(float(threadIdx.x)), 3);
  int rank = cooperative_groups::tiled_partition<4>(cooperative_groups::this_thread_block()).shfl(threadIdx.x, 2);
  if (threadIdx.x != 0)
    return;
  float x = out[0];
  float4 vector = -(make_float4(1, 2, 3, 4) * x + float4(1));
  hipFloatComplex quotient = hipCdivf(make_hipFloatComplex(x, 6), make_hipFloatComplex(0, x));
  const float results[] = {float(total),
                           neighbour,
                           float(rank),
                           vector.w + vector[0],
                           hipCrealf(quotient) * 10 + hipCimagf(quotient),
                           hip_bfloat16(x) * hip_bfloat16(129.5f),
                           __hip_bfloat16(x) * __hip_bfloat16(3.0f),
                           float(__bitextract_u32(0xabcd, 4, unsigned(x) * 4))};
  memcpy(out, results, sizeof results);
}

struct Twice : thrust::unary_function<int, int> {
  __host__ __device__ result_type operator()(argument_type x) const { return 2 * thrust::identity<int>()(x); }
};

int main() {
  using Counting = hipcub::CountingInputIterator<int>;
  CHECK(cub::Max()(1, hipcub::TransformInputIterator<int, Twice, Counting>(Counting(3), Twice())[2]) == 10);
  DeviceArray<float> out(std::vector<float>(8, 2));
  spellings<<<1, 64>>>(out);
  CHECK(out.read() == std::vector<float>{2016, 3, 2, -12, 29, 260, 6, 0xbc});
  CHECK(thrust::reduce(thrust::hip::par, out.data(), out.data() + 3) == 2021);
}
