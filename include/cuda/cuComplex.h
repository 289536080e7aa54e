// Complex numbers as pairs.
#pragma once

#define __CHIP_COMPLEX(before, after) before##cu##after
#include <chip/complex.h>
