#include "chip/device/surfaces.h"
#include "Primitives.h"

CHIP_EXPORT __attribute__((always_inline)) void *
__chip_surface_address(const __chip_texture_descriptor *surface, unsigned bytes, int x, int y, int z, int boundary) {
  bool outside = false;
  auto within = [&](int at, unsigned size, unsigned step) -> unsigned {
    int last = int(size / step * step - step);
    outside |= at < 0 || at > last;
    return __builtin_elementwise_max(__builtin_elementwise_min(at, last), 0);
  };
  unsigned column = within(x, surface->width * surface->channels * surface->channel_bytes, bytes);
  unsigned row = within(y, surface->height, 1), slice = within(z, surface->depth, 1);
  if (outside && boundary == __CHIP_BOUNDARY_TRAP)
    __chip_trap();
  if (outside && boundary == __CHIP_BOUNDARY_ZERO)
    return nullptr;
  return static_cast<char *>(surface->texels) + slice * surface->slice_pitch + row * surface->row_pitch + column;
}
