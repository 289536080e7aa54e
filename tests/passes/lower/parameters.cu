// RUN: cucc --fatbin --keep %s -o %t && spirv-val parameters.spv
// RUN: cucc --cuda-device-only -S %s -o - | FileCheck %s
// RUN: not cucc --fatbin -DTOO_LARGE %s -o %t 2>&1 | FileCheck %s --check-prefix=LARGE

struct alignas(16) Wide {
  char bytes[4064];
};

// CHECK: ; kernel mixed: parameters 0+1 8+8 16+2 32+4064, shared 0, bounds 128
extern "C" __global__ void __launch_bounds__(128) mixed(bool flag, int *out, short index, Wide wide) {
  *out = flag + wide.bytes[index];
}

#ifdef TOO_LARGE
// LARGE: the parameters of kernel 'large' take 8128 bytes, and the limit is 4096
extern "C" __global__ void large(Wide, Wide) {}
#endif
