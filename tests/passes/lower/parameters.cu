// RUN: cucc --fatbin --keep %s -o %t && spirv-val parameters.spv
// RUN: cucc --cuda-device-only -S %s -o - | FileCheck %s
// RUN: cucc --fatbin -DTOO_LARGE %s -o %t 2>&1 | FileCheck %s --check-prefix=LARGE

struct alignas(16) Wide {
  char bytes[4064];
};

// CHECK: ; kernel mixed: parameters 0+1 8+8 16+2 32+4064, shared 0, bounds 128
extern "C" __global__ void __launch_bounds__(128) mixed(bool flag, int *out, short index, Wide wide) {
  *out = flag + wide.bytes[index];
}

// CHECK: call void @llvm.memcpy{{.*}} align 16 {{.*}} align 16 {{.*}} i64 4064
extern "C" __global__ void copy(Wide *wide) { wide[0] = wide[1]; }

#ifdef TOO_LARGE
// LARGE: parameters.cu:[[#@LINE+1]]: warning: passing 36576 bytes of arguments (the limit is 32764) is not supported
extern "C" __global__ void large(Wide, Wide, Wide, Wide, Wide, Wide, Wide, Wide, Wide) {}
#endif
