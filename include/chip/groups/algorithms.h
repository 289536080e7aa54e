// Collective algorithms over cooperative groups.
#pragma once

#include "tiles.h"

namespace cooperative_groups {
namespace __v1 {

#define __CHIP_COMBINER(name, result)                                                                                  \
  template <class T> struct name {                                                                                     \
    __CHIP_DEVICE T operator()(T a, T b) const { return result; }                                                      \
  };
__CHIP_COMBINER(plus, a + b)
__CHIP_COMBINER(less, b < a ? b : a)
__CHIP_COMBINER(greater, a < b ? b : a)
__CHIP_COMBINER(bit_and, a &b)
__CHIP_COMBINER(bit_or, a | b)
__CHIP_COMBINER(bit_xor, a ^ b)
#undef __CHIP_COMBINER

namespace __detail {

template <class Group, class T, class Op> __CHIP_DEVICE T scan(const lane_group<Group> &lanes, T value, Op &op) {
  const Group &group = static_cast<const Group &>(lanes);
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    T earlier = group.shfl_up(value, distance);
    if (distance <= group.thread_rank())
      value = op(earlier, value);
  }
  return value;
}
template <unsigned Size, class T, class Op> __CHIP_DEVICE T scan(const tile<Size, true> &group, T value, Op &op) {
  tile<32> warp(0, 1);
  value = scan(warp, value, op);
  T totals = scan(tile<Size / 32>(0, 1), group.__exchange(warp.shfl(value, 31)), op);
  T earlier = warp.shfl(totals, group.thread_rank() / 32 - 1);
  return group.thread_rank() < 32 ? value : op(earlier, value);
}

template <class Group, class T> __CHIP_DEVICE T previous(const lane_group<Group> &group, T value) {
  return static_cast<const Group &>(group).shfl_up(value, 1);
}
template <unsigned Size, class T> __CHIP_DEVICE T previous(const tile<Size, true> &group, T value) {
  tile<32> warp(0, 1);
  T across = warp.shfl(group.__exchange(warp.shfl(value, 31)), group.thread_rank() / 32 - 1);
  T within = warp.shfl_up(value, 1);
  return warp.thread_rank() ? within : across;
}

template <class T, class Op> __CHIP_DEVICE T total(const coalesced_group &group, T value, Op &op) {
  return group.shfl(scan(group, value, op), group.size() - 1);
}
template <unsigned Size, class T, class Op> __CHIP_DEVICE T total(const tile<Size, false> &group, T value, Op &op) {
#pragma unroll
  for (unsigned distance = Size / 2; distance; distance /= 2)
    value = op(value, group.shfl_xor(value, distance));
  return value;
}
template <unsigned Size, class T, class Op> __CHIP_DEVICE T total(const tile<Size, true> &group, T value, Op &op) {
  return total(tile<Size / 32>(0, 1), group.__exchange(total(tile<32>(0, 1), value, op)), op);
}

} // namespace __detail

template <class Group, class T, class Op> __CHIP_DEVICE T reduce(const Group &group, T value, Op op) {
  return __detail::total(group, value, op);
}
template <class Group, class T, class Op = plus<T>>
__CHIP_DEVICE T inclusive_scan(const Group &group, T value, Op op = {}) {
  return __detail::scan(group, value, op);
}
template <class Group, class T, class Op = plus<T>>
__CHIP_DEVICE T exclusive_scan(const Group &group, T value, Op op = {}) {
  T earlier = __detail::previous(group, __detail::scan(group, value, op));
  return group.thread_rank() ? earlier : T();
}

template <class Group, class Function, class... Arguments>
__CHIP_DEVICE void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
  if (group.thread_rank() == 0)
    function(static_cast<Arguments &&>(arguments)...);
}
template <class Group, class Function, class... Arguments>
__CHIP_DEVICE auto invoke_one_broadcast(const Group &group, Function &&function, Arguments &&...arguments)
    -> decltype(function(static_cast<Arguments &&>(arguments)...)) {
  decltype(function(static_cast<Arguments &&>(arguments)...)) result{};
  if (group.thread_rank() == 0)
    result = function(static_cast<Arguments &&>(arguments)...);
  return group.shfl(result, 0);
}

// The copy is done at once, so waiting only has to make it visible to the group.
template <class Group, class T, class Bytes>
__CHIP_DEVICE void memcpy_async(const Group &group, T *to, const T *from, const Bytes &bytes) {
  __SIZE_TYPE__ size = bytes, first = group.thread_rank(), step = group.size();
  if (((__SIZE_TYPE__)to | (__SIZE_TYPE__)from | size) % 4 == 0) {
    typedef unsigned __attribute__((may_alias)) word;
    for (__SIZE_TYPE__ i = first; i < size / 4; i += step)
      ((word *)to)[i] = ((const word *)from)[i];
  } else {
    for (__SIZE_TYPE__ i = first; i < size; i += step)
      ((char *)to)[i] = ((const char *)from)[i];
  }
}
template <class Group, class T>
__CHIP_DEVICE void memcpy_async(const Group &group, T *to, __SIZE_TYPE__ room, const T *from, __SIZE_TYPE__ count) {
  memcpy_async(group, to, from, (room < count ? room : count) * sizeof(T));
}
template <class Group> __CHIP_DEVICE void wait(const Group &group) { group.sync(); }
template <unsigned Stages, class Group> __CHIP_DEVICE void wait_prior(const Group &group) { group.sync(); }

} // namespace __v1
} // namespace cooperative_groups
