// Cooperative groups of a size fixed at compile time.
#pragma once

#include "groups.h"

namespace cooperative_groups {
namespace __v1 {
namespace __detail {

template <unsigned Size, bool = (Size > 32)> class tile : public lane_group<tile<Size>> {
public:
  __CHIP_DEVICE tile(unsigned part, unsigned parts)
      : lane_group<tile>(first_lanes(Size) << first_lane(), __chip_lane_id() % Size, Size, part, parts) {}
  static __CHIP_DEVICE constexpr unsigned num_threads() { return Size; }
  static __CHIP_DEVICE constexpr unsigned size() { return Size; }

#define __CHIP_TILE_SHUFFLE(name, mode)                                                                                \
  template <class T> __CHIP_DEVICE T name(T value, unsigned operand) const {                                           \
    return __chip::shuffle(this->__mask, value, operand, Size, mode);                                                  \
  }
  __CHIP_TILE_SHUFFLE(shfl, __CHIP_SHUFFLE_INDEX)
  __CHIP_TILE_SHUFFLE(shfl_up, __CHIP_SHUFFLE_UP)
  __CHIP_TILE_SHUFFLE(shfl_down, __CHIP_SHUFFLE_DOWN)
  __CHIP_TILE_SHUFFLE(shfl_xor, __CHIP_SHUFFLE_XOR)
#undef __CHIP_TILE_SHUFFLE

  static __CHIP_DEVICE unsigned __ranks(unsigned lanes) { return lanes >> first_lane(); }
  template <class Parent> static __CHIP_DEVICE void __prepare(const Parent &) {}

private:
  static __CHIP_DEVICE unsigned first_lane() { return Size == 32 ? 0 : __chip_lane_id() & -Size; }
};

/// A tile of several warps, which meet in shared memory.
template <unsigned Size> class tile<Size, true> {
public:
  static constexpr unsigned __warps = Size / 32;

  __CHIP_DEVICE tile(unsigned part, unsigned parts) : __part(part), __parts(parts) {}
  static __CHIP_DEVICE constexpr unsigned num_threads() { return Size; }
  static __CHIP_DEVICE constexpr unsigned size() { return Size; }
  static __CHIP_DEVICE unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  __CHIP_DEVICE unsigned meta_group_rank() const { return __part; }
  __CHIP_DEVICE unsigned meta_group_size() const { return __parts; }

  static __CHIP_DEVICE void sync() {
    __threadfence_block();
    __chip_sync_warp(~0u);
    if (__chip_lane_id() == 0) {
      unsigned goal = (atomicAdd(&arrivals(), 1u) | (__warps - 1)) + 1;
      while (int(*(volatile unsigned *)&arrivals() - goal) < 0)
        __chip_sleep(0);
    }
    __chip_sync_warp(~0u);
    __threadfence_block();
  }

  /// Each warp offers the `value` of its first lane. Lane i receives that of warp i, modulo their number.
  template <class T> static __CHIP_DEVICE T __exchange(T value) {
    __shared__ __align__(16) char slots[32][sizeof(T)];
    unsigned warp = thread_block::thread_rank() / 32;
    if (__chip_lane_id() == 0)
      __builtin_memcpy(slots[warp], (void *)&value, sizeof(T));
    sync();
    __builtin_memcpy((void *)&value, slots[(warp & -__warps) + __chip_lane_id() % __warps], sizeof(T));
    sync();
    return value;
  }

  template <class T> static __CHIP_DEVICE T shfl(T value, unsigned rank) {
    tile<32> warp(0, 1);
    return warp.shfl(__exchange(warp.shfl(value, rank)), rank / 32);
  }
  static __CHIP_DEVICE int any(int predicate) {
    tile<32> warp(0, 1);
    return warp.any(__exchange(warp.any(predicate)));
  }
  static __CHIP_DEVICE int all(int predicate) { return !any(!predicate); }

  template <class Parent> static __CHIP_DEVICE void __prepare(const Parent &parent) {
    if (__is_base_of(tile, Parent))
      return;
    parent.sync();
    if (thread_rank() == 0)
      arrivals() = 0;
    parent.sync();
  }

private:
  static __CHIP_DEVICE unsigned &arrivals() {
    __shared__ unsigned counts[1024 / Size];
    return counts[thread_block::thread_rank() / Size];
  }
  unsigned __part, __parts;
};

} // namespace __detail

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public __detail::tile<Size> {
  static_assert(Size && Size <= 1024 && !(Size & (Size - 1)), "a tile's size is a power of two, at most 1024");

public:
  using __detail::tile<Size>::tile;
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size> {
public:
  using thread_block_tile<Size>::thread_block_tile;
};

template <unsigned Size, class Parent>
__CHIP_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  __detail::tile<Size>::__prepare(parent);
  return {unsigned(parent.thread_rank()) / Size, (unsigned(parent.size()) + Size - 1) / Size};
}

__CHIP_DEVICE thread_block_tile<1> this_thread() { return {0, 1}; }

/// Tiles find their own shared memory, so the one that programs for older GPUs pass is not used.
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};
template <unsigned MaxBlockSize> __CHIP_DEVICE thread_block this_thread_block(block_tile_memory<MaxBlockSize> &) {
  return {};
}

} // namespace __v1
} // namespace cooperative_groups
