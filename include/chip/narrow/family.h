// Everything for one 16-bit format. Included once for each, after defining:
//   __CHIP_N(before, after)  the format's word ("half" or "bfloat16") pasted between two others
//   __CHIP_T, __CHIP_T2      the types of one number and of two
//   __CHIP_RAW, __CHIP_RAW2  the same as plain bits
//   __CHIP_WITH_CONVERSIONS, __CHIP_WITH_OPERATORS, __CHIP_WITH_PAIR_OPERATORS  unless the program turned them off
#include "../device.h"
#include "formats.h"

#define __CHIP_BITS __chip::__CHIP_N(, _bits)
// Each release of HIP has lacked some of these functions, so its programs bring their own.
#define __CHIP_NARROW __CHIP_YIELDING __CHIP_HOST_DEVICE

extern "C++" {
#include "types.h"

#include "conversions.h"

#include "arithmetic.h"

#ifdef __CHIP_KERNEL_LANGUAGE
#include "device_functions.h"
#endif
}

#undef __CHIP_NARROW
#undef __CHIP_BITS
#undef __CHIP_N
#undef __CHIP_T
#undef __CHIP_T2
#undef __CHIP_RAW
#undef __CHIP_RAW2
#undef __CHIP_WITH_CONVERSIONS
#undef __CHIP_WITH_OPERATORS
#undef __CHIP_WITH_PAIR_OPERATORS
