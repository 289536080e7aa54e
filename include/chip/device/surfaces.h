// Reading and writing surfaces. As in CUDA, x counts bytes.
#pragma once

#include "../qualifiers.h"
#include "texture_descriptor.h"

/// Null where the boundary mode says to read zeros and write nothing.
__CHIP_LIBRARY void *__chip_surface_address(const __chip_texture_descriptor *surface, unsigned bytes, int x, int y,
                                            int z, int boundary);

#define __CHIP_LIST(...) __VA_ARGS__
#define __CHIP_ADDRESS(y, z)                                                                                           \
  (T *)__chip_surface_address((const __chip_texture_descriptor *)surface, sizeof(T), x, y, z, boundary)
#define __CHIP_SURFACE(name, parameters, y, z)                                                                         \
  template <class T>                                                                                                   \
  __CHIP_DEVICE T name##read(unsigned long long surface, __CHIP_LIST parameters,                                       \
                             int boundary = __CHIP_BOUNDARY_TRAP) {                                                    \
    const T *address = __CHIP_ADDRESS(y, z);                                                                           \
    return address ? *address : T();                                                                                   \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  __CHIP_DEVICE void name##read(T *value, unsigned long long surface, __CHIP_LIST parameters,                          \
                                int boundary = __CHIP_BOUNDARY_TRAP) {                                                 \
    const T *address = __CHIP_ADDRESS(y, z);                                                                           \
    *value = address ? *address : T();                                                                                 \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  __CHIP_DEVICE void name##write(T value, unsigned long long surface, __CHIP_LIST parameters,                          \
                                 int boundary = __CHIP_BOUNDARY_TRAP) {                                                \
    if (T *address = __CHIP_ADDRESS(y, z))                                                                             \
      *address = value;                                                                                                \
  }
__CHIP_SURFACE(surf1D, (int x), 0, 0)
__CHIP_SURFACE(surf2D, (int x, int y), y, 0)
__CHIP_SURFACE(surf3D, (int x, int y, int z), y, z)
__CHIP_SURFACE(surf1DLayered, (int x, int layer), 0, layer)
__CHIP_SURFACE(surf2DLayered, (int x, int y, int layer), y, layer)
__CHIP_SURFACE(surfCubemap, (int x, int y, int face), y, face)
__CHIP_SURFACE(surfCubemapLayered, (int x, int y, int layer_face), y, layer_face)
#undef __CHIP_SURFACE
#undef __CHIP_ADDRESS
#undef __CHIP_LIST
