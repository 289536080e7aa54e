// One dialect's complex numbers, in C too. Define __CHIP_COMPLEX(before, after) first, to paste in its prefix.
#include "vector_types.h"

#include <math.h>

// Division scales by the divisor's size, so that its square neither overflows nor vanishes.
#define __CHIP_COMPLEX_FAMILY(Name, T, f)                                                                              \
  typedef T##2 __CHIP_COMPLEX(, Name);                                                                                 \
  __CHIP_HOST_DEVICE T##2 __CHIP_COMPLEX(make_, Name)(T real, T imaginary) { return make_##T##2(real, imaginary); }    \
  __CHIP_HOST_DEVICE T __CHIP_COMPLEX(, Creal##f)(T##2 a) { return a.x; }                                              \
  __CHIP_HOST_DEVICE T __CHIP_COMPLEX(, Cimag##f)(T##2 a) { return a.y; }                                              \
  __CHIP_HOST_DEVICE T __CHIP_COMPLEX(, Cabs##f)(T##2 a) { return hypot##f(a.x, a.y); }                                \
  __CHIP_HOST_DEVICE T __CHIP_COMPLEX(, Csqabs##f)(T##2 a) { return a.x * a.x + a.y * a.y; }                           \
  __CHIP_HOST_DEVICE T##2 __CHIP_COMPLEX(, Conj##f)(T##2 a) { return make_##T##2(a.x, -a.y); }                         \
  __CHIP_HOST_DEVICE T##2 __CHIP_COMPLEX(, Cadd##f)(T##2 a, T##2 b) { return make_##T##2(a.x + b.x, a.y + b.y); }      \
  __CHIP_HOST_DEVICE T##2 __CHIP_COMPLEX(, Csub##f)(T##2 a, T##2 b) { return make_##T##2(a.x - b.x, a.y - b.y); }      \
  __CHIP_HOST_DEVICE T##2 __CHIP_COMPLEX(, Cmul##f)(T##2 a, T##2 b) {                                                  \
    return make_##T##2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                                                  \
  }                                                                                                                    \
  __CHIP_HOST_DEVICE T##2 __CHIP_COMPLEX(, Cfma##f)(T##2 a, T##2 b, T##2 c) {                                          \
    return make_##T##2(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);                                      \
  }                                                                                                                    \
  __CHIP_HOST_DEVICE T##2 __CHIP_COMPLEX(, Cdiv##f)(T##2 a, T##2 b) {                                                  \
    T scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                                                       \
    T##2 top = make_##T##2(a.x * scale, a.y * scale), bottom = make_##T##2(b.x * scale, -b.y * scale);                 \
    T##2 product = __CHIP_COMPLEX(, Cmul##f)(top, bottom);                                                             \
    T inverse = 1 / __CHIP_COMPLEX(, Csqabs##f)(bottom);                                                               \
    return make_##T##2(product.x * inverse, product.y * inverse);                                                      \
  }
__CHIP_COMPLEX_FAMILY(FloatComplex, float, f)
__CHIP_COMPLEX_FAMILY(DoubleComplex, double, )
#undef __CHIP_COMPLEX_FAMILY

typedef float2 __CHIP_COMPLEX(, Complex);
__CHIP_HOST_DEVICE float2 __CHIP_COMPLEX(make_, Complex)(float real, float imaginary) {
  return make_float2(real, imaginary);
}
__CHIP_HOST_DEVICE double2 __CHIP_COMPLEX(, ComplexFloatToDouble)(float2 a) { return make_double2(a.x, a.y); }
__CHIP_HOST_DEVICE float2 __CHIP_COMPLEX(, ComplexDoubleToFloat)(double2 a) {
  return make_float2((float)a.x, (float)a.y);
}
#undef __CHIP_COMPLEX
