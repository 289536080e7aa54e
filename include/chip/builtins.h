// The operations that stored device code leaves to the JIT. Their names and meanings are part of the fat binary
// format: add to them, never change them.
#pragma once

#if defined(__HIP__) || defined(__CUDACC__)
#define __CHIP_BUILTIN extern "C" __attribute__((device, nothrow))
#else
#define __CHIP_BUILTIN extern "C" __attribute__((nothrow))
#endif

// `axis` is the constant 0, 1 or 2.
__CHIP_BUILTIN __attribute__((const)) unsigned __chip_thread_idx(int axis);
__CHIP_BUILTIN __attribute__((const)) unsigned __chip_block_idx(int axis);
__CHIP_BUILTIN __attribute__((const)) unsigned __chip_block_dim(int axis);
__CHIP_BUILTIN __attribute__((const)) unsigned __chip_grid_dim(int axis);
__CHIP_BUILTIN __attribute__((const)) unsigned __chip_lane_id(void);
__CHIP_BUILTIN __attribute__((const)) unsigned __chip_dynamic_shared_bytes(void);

// Barriers wait for the threads of the block that have not returned, and order all memory.
__CHIP_BUILTIN __attribute__((convergent)) void __chip_barrier(void);
__CHIP_BUILTIN __attribute__((convergent)) int __chip_barrier_count(int predicate);
/// Waits for every block of a cooperative launch.
__CHIP_BUILTIN __attribute__((convergent)) void __chip_grid_barrier(void);

// Warp operations wait for the lanes of `mask` that exist and have not returned.
enum __chip_shuffle_mode { __CHIP_SHUFFLE_INDEX, __CHIP_SHUFFLE_UP, __CHIP_SHUFFLE_DOWN, __CHIP_SHUFFLE_XOR };
enum __chip_reduce_op {
  __CHIP_REDUCE_ADD,
  __CHIP_REDUCE_MIN,
  __CHIP_REDUCE_MAX,
  __CHIP_REDUCE_UMIN,
  __CHIP_REDUCE_UMAX,
  __CHIP_REDUCE_AND,
  __CHIP_REDUCE_OR,
  __CHIP_REDUCE_XOR
};
__CHIP_BUILTIN __attribute__((convergent)) unsigned __chip_active_mask(void);
__CHIP_BUILTIN __attribute__((convergent)) void __chip_sync_warp(unsigned mask);
__CHIP_BUILTIN __attribute__((convergent)) unsigned __chip_ballot(unsigned mask, int predicate);
__CHIP_BUILTIN __attribute__((convergent)) unsigned __chip_shuffle(unsigned mask, unsigned value, unsigned operand,
                                                                   unsigned width, int mode);
__CHIP_BUILTIN __attribute__((convergent)) unsigned __chip_match_any(unsigned mask, unsigned value);
__CHIP_BUILTIN __attribute__((convergent)) unsigned __chip_reduce(unsigned mask, unsigned value, int op);

/// A whole warp adds a 16 x 16 by 16 x 8 product of halves or bfloat16s to `sums`. Each lane has the elements that
/// PTX's mma.m16n8k16 gives it: four sums, and two factors in each word.
__CHIP_BUILTIN __attribute__((convergent)) void __chip_mma(float *sums, unsigned a0, unsigned a1, unsigned a2,
                                                           unsigned a3, unsigned b0, unsigned b1, int is_bfloat16);

// Relaxed atomics that LLVM's instructions do not cover in SPIR-V. `count` is the constant 1 or 2.
__CHIP_BUILTIN unsigned __chip_atomic_increment(unsigned *address, unsigned limit);
__CHIP_BUILTIN unsigned __chip_atomic_decrement(unsigned *address, unsigned limit);
__CHIP_BUILTIN unsigned __chip_atomic_add_half(void *address, unsigned value, int count);
__CHIP_BUILTIN unsigned __chip_atomic_add_bfloat16(void *address, unsigned value, int count);

/// Move 16 aligned bytes so that neither ever sees part of a store. `locks` is that many zeroed words for the module.
#define __CHIP_PAIR_LOCKS 64
__CHIP_BUILTIN void __chip_load_pair(const unsigned long long *address, unsigned long long *value, unsigned *locks);
__CHIP_BUILTIN void __chip_store_pair(unsigned long long *address, const unsigned long long *value, unsigned *locks);

enum __chip_scope { __CHIP_SCOPE_BLOCK, __CHIP_SCOPE_DEVICE, __CHIP_SCOPE_SYSTEM };
__CHIP_BUILTIN void __chip_fence(int scope);
/// A hint that this thread is waiting for another.
__CHIP_BUILTIN void __chip_sleep(unsigned nanoseconds);
/// Ticks of a counter that rises with time, at the device's reported clock rate.
__CHIP_BUILTIN unsigned long long __chip_clock(void);
__CHIP_BUILTIN unsigned long long __chip_nanoseconds(void);

enum __chip_space { __CHIP_SPACE_GLOBAL, __CHIP_SPACE_SHARED, __CHIP_SPACE_LOCAL };
__CHIP_BUILTIN __attribute__((const)) int __chip_space_of(const void *pointer);

/// Ends this thread, as a return from the kernel does.
__CHIP_BUILTIN __attribute__((noreturn)) void __chip_exit(void);
/// Ends this thread and makes the next synchronisation fail.
__CHIP_BUILTIN __attribute__((noreturn)) void __chip_trap(void);
__CHIP_BUILTIN __attribute__((noreturn)) void __chip_assert_fail(const char *condition, const char *file, unsigned line,
                                                                 const char *function);
/// `arguments` holds the promoted values, each at its natural alignment, as CUDA's vprintf takes them.
__CHIP_BUILTIN int __chip_printf(const char *format, const void *arguments);
__CHIP_BUILTIN __attribute__((malloc)) void *__chip_malloc(unsigned long size);
__CHIP_BUILTIN void __chip_free(void *pointer);
