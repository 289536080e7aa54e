#include "Arguments.h"

#ifdef __NVPTX__
#define LOCAL_ID(axis) __nvvm_read_ptx_sreg_tid_##axis()
#define GROUP_ID(axis) __nvvm_read_ptx_sreg_ctaid_##axis()
#define LOCAL_SIZE(axis) __nvvm_read_ptx_sreg_ntid_##axis()
#define GROUPS(axis) __nvvm_read_ptx_sreg_nctaid_##axis()
#else
enum { x, y, z };
#define LOCAL_ID get_local_id
#define GROUP_ID get_group_id
#define LOCAL_SIZE get_local_size
#define GROUPS get_num_groups
#endif
#define ID(axis) (GROUP_ID(axis) * LOCAL_SIZE(axis) + LOCAL_ID(axis))
#define SIZE(axis) (GROUPS(axis) * LOCAL_SIZE(axis))

// Kept out of the kernel: in groups one item wide, PoCL runs the other branches of a kernel with a uniform loop twice.
__attribute__((noinline)) void delay(volatile global uint *out, uint steps) {
  for (uint step = 0; step < steps; ++step)
    out[1] = step;
  ++out[0];
}

kernel void chip_kernel(struct Arguments arguments) {
  global uint *out = (global uint *)arguments.out;
  size_t i = (ID(z) * SIZE(y) + ID(y)) * SIZE(x) + ID(x);
  if (arguments.operation == Add) {
    out[i] = ((global uint *)arguments.in)[i] + arguments.value;
  } else if (arguments.operation == Gather) {
    out[i] = *(global uint *)((global ulong *)arguments.in)[i];
  } else if (arguments.operation == Identify) {
    out[i] = GROUP_ID(z) * 100000 + GROUP_ID(y) * 10000 + GROUP_ID(x) * 1000 + LOCAL_ID(z) * 100 + LOCAL_ID(y) * 10 +
             LOCAL_ID(x);
  } else {
    delay(out, arguments.value);
  }
}
