// The argument of the suite's kernel, for C++ and OpenCL C.
#pragma once

enum Operation {
  /// out[i] = in[i] + value
  Add,
  /// out[i] = *((uint **)in)[i]
  Gather,
  /// out[i] = the decimal digits of the work-item's group and local ids
  Identify,
  /// Spins for `value` steps, then increments out[0]
  Delay,
};

struct Arguments {
  unsigned long out, in;
  unsigned operation, value;
};
