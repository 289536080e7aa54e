// PROFILES: intel pocl
// What only HIP programs use: AMD's builtins and 8-bit floats, and their own versions of CUDA's functions.
#include "check.h"

#define __shfl_xor_sync(mask, value, lane) __shfl_xor(value, lane)
#define __ballot_sync(mask, predicate, unused) __ballot(predicate)
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp8.h>

#include <cmath>

static __device__ unsigned __vadd4(unsigned a, unsigned b) { return a * b; }
__device__ __hip_bfloat162 __float2bfloat162_rn(float value) { return {value, value + value}; }
static __device__ void __syncwarp() { __builtin_amdgcn_wave_barrier(); }
__device__ float2 __shfl_down(float2 value, unsigned delta, unsigned width = 32) {
  return {__shfl_down(value.x, delta, width), __shfl_down(value.y, delta, width)};
}

struct Link {
  const Link *next;
  int value;
};
__device__ Link ring[] = {{ring + 1, 5}, {ring, 6}};

constexpr int results = 16;

__global__ void builtins(int *out) {
  int lane = threadIdx.x % __AMDGCN_WAVEFRONT_SIZE, value = 100 + lane;
  out += results * __builtin_amdgcn_workitem_id_x();
  __syncwarp();
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent");
  *out++ = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(0x55555555, 7));
  *out++ = lane < 3 ? 0 : __builtin_amdgcn_readfirstlane(value);
  *out++ = __builtin_amdgcn_ds_bpermute(4 * (lane + 33), value);
  *out++ = __builtin_amdgcn_ds_permute(4 * (lane / 2), value);
  *out++ = __builtin_amdgcn_ds_swizzle(value, 0x8000 | 0x1b);
  *out++ = __builtin_amdgcn_ds_swizzle(value, 4 << 10 | 1 << 5 | 0x0f);
  *out++ = __builtin_amdgcn_perm(0x87654321, value, 0x0c0b0600);
  *out++ = __builtin_amdgcn_sdot4(0x0000ff02, 0x00000300 + lane, 0x7ffffff0, true);
  *out++ = __builtin_amdgcn_sudot4(true, 0xff, false, 0xff, lane, false);
  *out++ = int(__builtin_amdgcn_fmed3f(20, float(lane), 10));
  *out++ = __vadd4(lane, int(__float2bfloat162_rn(1.5f).y));
  *out++ = int(__shfl_down(make_float2(0, float(lane)), 1).y);
  *out++ = int(float(__shfl_xor_sync(~0u, __half(_Float16(lane)), 1)));
  *out++ = __hip_atomic_load(&ring[lane % 2].next->value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  *out++ = int(float(__hip_fp8_e4m3_fnuz(lane * 16)));
  *out++ = int(float4(__hip_fp8x4_e5m2_fnuz(make_float4(0, 0, 0, float(lane % 8)))).w);
}

void checkBuiltins() {
  DeviceArray<int> out(64 * results);
  builtins<<<1, 64>>>(out);
  std::vector<int> got = out.read();
  for (int thread = 0; thread < 64; thread++) {
    int lane = thread % 32;
    const int wanted[results] = {7 + (lane + 1) / 2,
                                 lane < 3 ? 0 : 103,
                                 100 + (lane + 1) % 32,
                                 lane < 16 ? 101 + 2 * lane : 0,
                                 100 + (lane ^ 3),
                                 100 + ((lane % 16 | 1) ^ 4),
                                 0x00ff6500 + 100 + lane,
                                 0x7ffffff0 + min(2 * lane - 3, 15),
                                 lane - 255,
                                 min(max(lane, 10), 20),
                                 3 * lane,
                                 min(lane + 1, 31),
                                 lane ^ 1,
                                 6 - lane % 2,
                                 min(16 * lane, 240),
                                 lane % 8};
    for (int i = 0; i < results; i++)
      CHECK_CODE(got[thread * results + i], wanted[i]);
  }
}

/// Every code has the value that its fields say, and the midpoint after it rounds to the even neighbour.
template <class Number> void checkFormat(int fractionBits, int bias, __hip_fp8_interpretation_t format) {
  auto valueOf = [](int code) {
    Number number;
    number.__x = static_cast<unsigned char>(code);
    return float(number);
  };
  int unit = 1 << fractionBits;
  for (int code = 0; code < 0x7f; code++) {
    int field = code / unit;
    CHECK(valueOf(code) == std::ldexp(float(code % unit + (field ? unit : 0)), max(field, 1) - bias - fractionBits));
    double middle = (double(valueOf(code)) + valueOf(code + 1)) / 2;
    CHECK(Number(middle).__x == code + code % 2 && Number(std::nextafter(-middle, -1e9)).__x == 0x81 + code);
  }
  CHECK(std::isnan(valueOf(0x80)) && Number(-0.0f).__x == 0 && Number(NAN).__x == 0x80 && Number(-1e9f).__x == 0xff);
  CHECK(__hip_cvt_float_to_fp8(1e9f, __HIP_NOSAT, format) == 0x80);
}

int main() {
  CHECK(min(sizeof(int), -1) == -1 && max(7, 1ll << 40) == 1ll << 40);
  checkBuiltins();
  checkFormat<__hip_fp8_e4m3_fnuz>(3, 8, __HIP_E4M3_FNUZ);
  checkFormat<__hip_fp8_e5m2_fnuz>(2, 16, __HIP_E5M2_FNUZ);
}
