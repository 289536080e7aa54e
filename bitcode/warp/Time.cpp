#include "Primitives.h"

// Targets other than PTX report a clock rate of 1 GHz.
CHIP_EXPORT unsigned long long __chip_nanoseconds() { return __chip_clock(); }
