// Operations that exist only inside the JIT: libraries call them, and passes replace them.
#pragma once

#include "chip/builtins.h"
#include "image/DeviceAbi.h"

/// Marks a library function that passes or stored code call by name.
#define CHIP_EXPORT extern "C" __attribute__((nothrow))
#define CHIP_INLINE static inline __attribute__((always_inline))

__CHIP_BUILTIN __attribute__((const)) const chip::abi::LaunchInfo *__chip_launch_info(void);

/// Ends this thread, and makes the next synchronisation fail with an abi::Report. Defined by the services library.
__CHIP_BUILTIN __attribute__((noreturn)) void __chip_report(unsigned kind, uint64_t first, uint64_t second,
                                                            uint64_t third, unsigned line);

/// `value` as lane `lane` (0 to 31) passed it. Unspecified, but harmless, if that lane takes no part.
__CHIP_BUILTIN __attribute__((convergent)) unsigned __chip_read_lane(unsigned mask, unsigned value, unsigned lane);
