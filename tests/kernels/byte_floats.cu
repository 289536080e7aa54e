// PROFILES: intel pocl
// 8-bit floating-point numbers.
#include "recorded.h"

#include <cuda_fp8.h>

/// Makes the NaNs among four numbers alike.
__device__ u32 canonical(u32 codes, __nv_fp8_interpretation_t format) {
  for (int shift = 0; shift < 32; shift += 8)
    if ((codes >> shift & 0x7f) > (format == __NV_E4M3 ? 0x7e : 0x7c))
      codes |= 0xffu << shift;
  return codes;
}
#define CODES(...) RECORD(canonical(__VA_ARGS__, Format))

template <class One, class Two, class Four, __nv_fp8_interpretation_t Format>
__global__ void convert(Recorder out, const Inputs *all) {
  const Inputs &in = all[blockIdx.x * blockDim.x + threadIdx.x];
  // The scale reaches both ends of either format's range.
  int scale = int(in.counts[0] % 32) - 20;
  float4 floats = {in.floats[0], ldexpf(in.floats[1], scale), in.floats[2], -in.floats[0] * 32};
  double2 doubles = {in.doubles[0], ldexp(double(in.floats[1]), scale) * (1 + (int(in.counts[1] % 3) - 1) * 0x1p-40)};
  __half2_raw halves;
  __nv_bfloat162_raw bfloats;
  halves.x = u16(in.halves[0]), halves.y = u16(in.halves[1]);
  bfloats.x = u16(in.bfloats[0]), bfloats.y = u16(in.bfloats[1]);
  for (__nv_saturation_t saturate : {__NV_NOSAT, __NV_SATFINITE}) {
    CODES(__nv_cvt_float2_to_fp8x2(make_float2(floats.x, floats.y), saturate, Format));
    CODES(__nv_cvt_double2_to_fp8x2(doubles, saturate, Format));
    CODES(__nv_cvt_halfraw2_to_fp8x2(halves, saturate, Format));
    CODES(__nv_cvt_bfloat16raw2_to_fp8x2(bfloats, saturate, Format));
  }
  CODES(One(floats.y).__x), CODES(One(doubles.y).__x), CODES(One(__half2(halves).x).__x);
  CODES(One(int(in.words[0]) >> in.counts[0] % 32).__x), CODES(One(in.wide[0]).__x);
  CODES(Two(__nv_bfloat162(bfloats)).__x), CODES(Four(floats).__x), CODES(Four(__half2(halves), -__half2(halves)).__x);

  One one;
  Two two;
  Four four;
  one.__x = (blockIdx.x * blockDim.x + threadIdx.x) % 256, two.__x = u16(in.words[1]), four.__x = in.words[2];
  RECORD(float(one)), RECORD(double(one)), RECORD(float(__half(one))), RECORD(float(__nv_bfloat16(one)));
  RECORD(int(one)), RECORD(static_cast<unsigned char>(one)), RECORD(short(one)), RECORD(u64(one)), RECORD(bool(one));
  RECORD(float2(two).y), RECORD(float(__half2(two).x)), RECORD(float4(four).z), RECORD(float4(four).w);
  RECORD(float(__half2(__nv_cvt_fp8x2_to_halfraw2(two.__x, Format)).y));
}

int main(int count, char **arguments) {
  Recording recording(count, arguments,
                      {
#include "recorded/byte_floats.txt"
                      });
  DeviceArray<Inputs> inputs(makeInputs());
  recording.run(convert<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3>, inputs.data());
  recording.run(convert<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2>, inputs.data());
  return recording.finish();
}
