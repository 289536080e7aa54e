// Loads and stores with cache hints, and questions about address spaces.
#pragma once

#include "../builtins.h"
#include "../qualifiers.h"

namespace __chip {

template <class T> struct identity {
  typedef T type;
};

/// Reads what another block may have written since this one last looked.
template <class Unit, class T> __CHIP_DEVICE T load_afresh_as(const T *address) {
  typedef Unit __attribute__((may_alias)) Alias;
  Unit units[sizeof(T) / sizeof(Unit) ? sizeof(T) / sizeof(Unit) : 1];
#pragma unroll
  for (unsigned i = 0; i < sizeof(T) / sizeof(Unit); i++)
    units[i] = ((const volatile Alias *)address)[i];
  T value;
  __builtin_memcpy((void *)&value, units, sizeof(T));
  return value;
}
template <class T> __CHIP_DEVICE T load_afresh(const T *address) {
  return alignof(T) >= 8   ? load_afresh_as<unsigned long long>(address)
         : alignof(T) == 4 ? load_afresh_as<unsigned>(address)
         : alignof(T) == 2 ? load_afresh_as<unsigned short>(address)
                           : load_afresh_as<unsigned char>(address);
}

} // namespace __chip

// The empty pack makes a program's own template of the same name the better match.
#define __CHIP_LOAD(name, result)                                                                                      \
  template <class T, class... None> __CHIP_DEVICE T name(const T *address, None...) { return result; }
#define __CHIP_STORE(name)                                                                                             \
  template <class T> __CHIP_DEVICE void name(T *address, typename __chip::identity<T>::type value) { *address = value; }
__CHIP_LOAD(__ldg, *address)
__CHIP_LOAD(__ldca, *address)
__CHIP_LOAD(__ldcs, *address)
__CHIP_LOAD(__ldlu, *address)
__CHIP_LOAD(__ldcg, __chip::load_afresh(address))
__CHIP_LOAD(__ldcv, __chip::load_afresh(address))
__CHIP_STORE(__stwb)
__CHIP_STORE(__stcg)
__CHIP_STORE(__stcs)
__CHIP_STORE(__stwt)
#undef __CHIP_STORE
#undef __CHIP_LOAD

__CHIP_DEVICE unsigned __isGlobal(const void *pointer) { return __chip_space_of(pointer) == __CHIP_SPACE_GLOBAL; }
__CHIP_DEVICE unsigned __isShared(const void *pointer) { return __chip_space_of(pointer) == __CHIP_SPACE_SHARED; }
__CHIP_DEVICE unsigned __isLocal(const void *pointer) { return __chip_space_of(pointer) == __CHIP_SPACE_LOCAL; }
// Constant variables are in global memory, and parameters are copied when their address is taken.
__CHIP_DEVICE unsigned __isConstant(const void *) { return 0; }
__CHIP_DEVICE unsigned __isGridConstant(const void *) { return 0; }

// These addresses are operands for inline PTX, so its lowering says what they are.
#define __CHIP_ADDRESS_CASTS(name, space)                                                                              \
  __CHIP_DEVICE __SIZE_TYPE__ __cvta_generic_to_##name(const void *pointer) {                                          \
    __SIZE_TYPE__ address;                                                                                             \
    __asm__("cvta.to." space ".u64 %0, %1;" : "=l"(address) : "l"(pointer));                                           \
    return address;                                                                                                    \
  }                                                                                                                    \
  __CHIP_DEVICE void *__cvta_##name##_to_generic(__SIZE_TYPE__ address) {                                              \
    void *pointer;                                                                                                     \
    __asm__("cvta." space ".u64 %0, %1;" : "=l"(pointer) : "l"(address));                                              \
    return pointer;                                                                                                    \
  }
__CHIP_ADDRESS_CASTS(global, "global")
__CHIP_ADDRESS_CASTS(shared, "shared")
__CHIP_ADDRESS_CASTS(constant, "const")
__CHIP_ADDRESS_CASTS(local, "local")
#undef __CHIP_ADDRESS_CASTS
