// IEEE double arithmetic on bit patterns, rounding to nearest, for devices without fp64.
// Negation, fabs and copysign are bit operations, and subtraction is the addition of a negation.
#pragma once

#include <stdint.h>

extern "C" {
uint64_t __chip_soft_add(uint64_t a, uint64_t b);
uint64_t __chip_soft_mul(uint64_t a, uint64_t b);
uint64_t __chip_soft_div(uint64_t a, uint64_t b);
uint64_t __chip_soft_fma(uint64_t a, uint64_t b, uint64_t c);
uint64_t __chip_soft_sqrt(uint64_t a);
uint64_t __chip_soft_minnum(uint64_t a, uint64_t b);
uint64_t __chip_soft_maxnum(uint64_t a, uint64_t b);

/// 1 if equal, 2 if a is greater, 4 if a is less, 8 if unordered: the bits of LLVM's fcmp predicates.
uint32_t __chip_soft_compare(uint64_t a, uint64_t b);

uint64_t __chip_soft_floor(uint64_t a);
uint64_t __chip_soft_ceil(uint64_t a);
uint64_t __chip_soft_trunc(uint64_t a);
uint64_t __chip_soft_rint(uint64_t a);
uint64_t __chip_soft_round(uint64_t a);

uint64_t __chip_soft_from_float(float a);
uint64_t __chip_soft_from_signed(int64_t a);
uint64_t __chip_soft_from_unsigned(uint64_t a);
float __chip_soft_to_float(uint64_t a);
/// These truncate and saturate, and give 0 for a NaN.
int64_t __chip_soft_to_signed(uint64_t a);
uint64_t __chip_soft_to_unsigned(uint64_t a);
}
