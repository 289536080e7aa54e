// The builtins whose instructions have no intrinsic that C++ can declare.
#include "Primitives.h"

#define MMA(type)                                                                                                      \
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." type "." type ".f32 "                                          \
               "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                                       \
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                                            \
               : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1))

CHIP_EXPORT void __chip_mma_instruction(float *sums, unsigned a0, unsigned a1, unsigned a2, unsigned a3, unsigned b0,
                                        unsigned b1, int is_bfloat16) {
  if (is_bfloat16)
    MMA("bf16");
  else
    MMA("f16");
}

CHIP_EXPORT void __chip_load_pair(const unsigned long long *address, unsigned long long *value, unsigned *) {
  asm volatile("ld.volatile.v2.u64 {%0, %1}, [%2];" : "=l"(value[0]), "=l"(value[1]) : "l"(address) : "memory");
}

CHIP_EXPORT void __chip_store_pair(unsigned long long *address, const unsigned long long *value, unsigned *) {
  asm volatile("st.volatile.v2.u64 [%0], {%1, %2};" : : "l"(address), "l"(value[0]), "l"(value[1]) : "memory");
}

CHIP_EXPORT unsigned long long __chip_nanoseconds() {
  unsigned long long time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}
