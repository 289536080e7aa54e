// The math functions of device code, under their C, std:: and CUDA names.
#pragma once

#include "math_functions.h"

// C++'s form of this header also brings the std:: overloads into the global namespace.
#include <math.h>

// CUDA gives host code these too. They are templates so that a C library's or a program's own definition wins.
#define __CHIP_HOST_MATH(name, value)                                                                                  \
  template <int = 0> inline double name(double x) { return value; }                                                    \
  template <int = 0> inline float name##f(float x) { return static_cast<float>(name<0>(static_cast<double>(x))); }
__CHIP_HOST_MATH(rsqrt, 1 / sqrt(x))
__CHIP_HOST_MATH(rcbrt, 1 / cbrt(x))
__CHIP_HOST_MATH(normcdf, static_cast<double>(erfcl(x * -0.70710678118654752440L) / 2))
__CHIP_HOST_MATH(sinpi, (x = remainder(x, 2), sin(3.14159265358979323846 * (fabs(x) > 0.5 ? copysign(1.0, x) - x : x))))
__CHIP_HOST_MATH(cospi, sin(3.14159265358979323846 * (0.5 - fabs(remainder(x, 2)))))
#undef __CHIP_HOST_MATH
