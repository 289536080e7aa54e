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

#define ATOMIC(instruction, letter, value)                                                                             \
  asm volatile("atom." instruction " %0, [%1], %0;" : "+" letter(value) : "l"(address) : "memory")

CHIP_EXPORT unsigned __chip_atomic_increment(unsigned *address, unsigned limit) {
  ATOMIC("inc.u32", "r", limit);
  return limit;
}

CHIP_EXPORT unsigned __chip_atomic_decrement(unsigned *address, unsigned limit) {
  ATOMIC("dec.u32", "r", limit);
  return limit;
}

#define ATOMIC_ADD(name, type)                                                                                         \
  CHIP_EXPORT unsigned __chip_atomic_add_##name##_instruction(void *address, unsigned value, int count) {              \
    auto single = static_cast<unsigned short>(value);                                                                  \
    if (count == 1)                                                                                                    \
      ATOMIC("add.noftz." type, "h", single);                                                                          \
    else                                                                                                               \
      ATOMIC("add.noftz." type "x2", "r", value);                                                                      \
    return count == 1 ? single : value;                                                                                \
  }
ATOMIC_ADD(half, "f16")
ATOMIC_ADD(bfloat16, "bf16")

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
