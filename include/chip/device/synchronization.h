// Barriers, fences, waiting and time.
#pragma once

#include "../builtins.h"
#include "../qualifiers.h"

// Clang knows __syncthreads as a builtin of the front end's target, so no function can have that name.
#define __syncthreads __chip_barrier
__CHIP_DEVICE int __syncthreads_count(int predicate) { return __chip_barrier_count(predicate != 0); }
__CHIP_DEVICE int __syncthreads_and(int predicate) { return __chip_barrier_count(predicate == 0) == 0; }
__CHIP_DEVICE int __syncthreads_or(int predicate) { return __chip_barrier_count(predicate != 0) != 0; }
__CHIP_DEVICE void __barrier_sync(unsigned barrier) { __asm__ volatile("barrier.sync %0;" ::"r"(barrier) : "memory"); }
__CHIP_DEVICE void __barrier_sync_count(unsigned barrier, unsigned threads) {
  __asm__ volatile("barrier.sync %0, %1;" ::"r"(barrier), "r"(threads) : "memory");
}

__CHIP_DEVICE void __threadfence_block() { __chip_fence(__CHIP_SCOPE_BLOCK); }
__CHIP_DEVICE void __threadfence() { __chip_fence(__CHIP_SCOPE_DEVICE); }
__CHIP_DEVICE void __threadfence_system() { __chip_fence(__CHIP_SCOPE_SYSTEM); }

__CHIP_YIELDING __CHIP_DEVICE void __nanosleep(unsigned nanoseconds) { __chip_sleep(nanoseconds); }
__CHIP_DEVICE long long clock64() { return (long long)__chip_clock(); }
#ifdef __HIPCC__
__CHIP_DEVICE long long wall_clock64() { return clock64(); }
__CHIP_DEVICE long long __clock64() { return clock64(); }
__CHIP_DEVICE long long __clock() { return clock64(); }
#endif

__CHIP_YIELDING __attribute__((noreturn)) __CHIP_DEVICE void __trap() { __chip_trap(); }
__CHIP_YIELDING __CHIP_DEVICE void __brkpt() { __chip_trap(); }
