// Everything that kernels may use without including anything. Other compilers get the qualifiers and vector types.
#pragma once

#include "qualifiers.h"
#include "vector_types.h"

#ifdef __CHIP_KERNEL_LANGUAGE
extern "C++" {
#include "device/prelude.h"

// Programs count on the runtime header to bring these. Clang's wrapper of <new> adds the device's operators.
#include <assert.h>
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
// Programs for run-time compilation declare types such as uint64_t themselves.
#if !defined(__CUDACC_RTC__) && !defined(__HIPCC_RTC__)
#include <stdint.h>
#endif

#include <initializer_list>
#include <new>

#include "device/atomics.h"
#include "device/conversions.h"
#include "device/coordinates.h"
#include "device/extremes.h"
#include "device/integers.h"
#include "device/math.h"
#include "device/memory.h"
#include "device/min_max.h"
#include "device/surfaces.h"
#include "device/synchronization.h"
#include "device/textures.h"
#include "device/warp.h"
#ifdef __HIPCC__
#include "device/amd.h"
#endif
}
#endif
