// Cooperative groups, with their algorithms.
#pragma once

#include <chip/qualifiers.h>

#ifdef __CHIP_KERNEL_LANGUAGE
#include <chip/groups/algorithms.h>
#endif
