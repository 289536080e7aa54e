// The parts of the C library that kernels may call: printf, assert, the heap, memcpy and clock.
#pragma once

#include "../builtins.h"
#include "../qualifiers.h"

// Clang packs the arguments and calls vprintf.
extern "C" __device__ int printf(const char *format, ...);
__attribute__((noreturn)) static __CHIP_DEVICE void __assert_fail(const char *condition, const char *file,
                                                                  unsigned line, const char *function) {
  __chip_assert_fail(condition, file, line, function);
}
__attribute__((noreturn)) static __CHIP_DEVICE void abort() { __chip_trap(); }

static __CHIP_DEVICE void *malloc(__SIZE_TYPE__ size) { return __chip_malloc(size); }
static __CHIP_DEVICE void free(void *pointer) { __chip_free(pointer); }
static __CHIP_DEVICE void *memcpy(void *to, const void *from, __SIZE_TYPE__ size) {
  return __builtin_memcpy(to, from, size);
}
static __CHIP_DEVICE void *memset(void *to, int byte, __SIZE_TYPE__ size) { return __builtin_memset(to, byte, size); }
static __CHIP_DEVICE long clock() { return long(__chip_clock()); }
