// A private frame of 12 MiB, larger than a thread's usual stack, as block mode makes for CPU devices.
#include "Arguments.h"

kernel void chip_kernel(struct Arguments arguments) {
  enum { count = 3 << 20 };
  uint frame[count];
  for (uint i = 0; i < count; ++i)
    frame[i] = i + arguments.value;
  ((global uint *)arguments.out)[get_global_id(0)] = frame[arguments.value];
}
