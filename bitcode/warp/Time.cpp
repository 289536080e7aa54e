#include "Primitives.h"

// No portable clock has a known rate, so a tick stands for a nanosecond.
CHIP_EXPORT unsigned long long __chip_nanoseconds() { return __chip_clock(); }
