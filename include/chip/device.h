// Everything that kernels may use without including anything. Other compilers get the qualifiers and vector types.
#pragma once

#include "qualifiers.h"
#include "vector_types.h"

#ifdef __CHIP_KERNEL_LANGUAGE
extern "C++" {
#include "device/coordinates.h"
}
#endif
