// What an NVRTC program starts with.
#pragma once

// NVRTC has no C library, so programs declare these types themselves, as long long. The library's get other names.
#define int64_t __chip_int64_t
#define uint64_t __chip_uint64_t
#define intptr_t __chip_intptr_t
#define uintptr_t __chip_uintptr_t

#include <cuda/cuda_runtime.h>

#undef int64_t
#undef uint64_t
#undef intptr_t
#undef uintptr_t

// A program that does include <stdint.h> gets them again.
#undef __CLANG_STDINT_H
#undef _STDINT_H
#undef _BITS_STDINT_INTN_H
#undef _BITS_STDINT_UINTN_H
#undef __intptr_t_defined
