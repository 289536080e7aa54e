// Cooperative groups whose size is known only at run time: blocks, the grid, and sets of a warp's lanes.
#pragma once

#include "../device.h"

namespace cooperative_groups {
// libcu++ declares the groups in this namespace.
namespace __v1 {
namespace __detail {

__CHIP_DEVICE unsigned volume(dim3 size) { return size.x * size.y * size.z; }
__CHIP_DEVICE unsigned linear(dim3 index, dim3 size) { return (index.z * size.y + index.y) * size.x + index.x; }
__CHIP_DEVICE unsigned first_lanes(unsigned count) { return count < 32 ? (1u << count) - 1 : ~0u; }

} // namespace __detail

/// Any group, for functions that take several kinds.
class thread_group {
public:
  __CHIP_DEVICE unsigned long long num_threads() const { return __size; }
  __CHIP_DEVICE unsigned long long size() const { return __size; }
  __CHIP_DEVICE unsigned long long thread_rank() const { return __rank; }
  __CHIP_DEVICE bool is_valid() const { return true; }
  __CHIP_DEVICE void sync() const {
    if (__mask)
      __chip_sync_warp(__mask);
    else
      __chip_barrier();
  }

  /// The members, for a group within one warp; 0 for a block.
  unsigned __mask;

protected:
  __CHIP_DEVICE thread_group(unsigned mask, unsigned rank, unsigned size) : __mask(mask), __rank(rank), __size(size) {}
  unsigned __rank, __size;
};

class thread_block : public thread_group {
public:
  __CHIP_DEVICE thread_block() : thread_group(0, thread_rank(), size()) {}
  static __CHIP_DEVICE void sync() { __chip_barrier(); }
  static __CHIP_DEVICE unsigned thread_rank() { return __detail::linear(threadIdx, blockDim); }
  static __CHIP_DEVICE unsigned num_threads() { return __detail::volume(blockDim); }
  static __CHIP_DEVICE unsigned size() { return num_threads(); }
  static __CHIP_DEVICE dim3 group_index() { return blockIdx; }
  static __CHIP_DEVICE dim3 thread_index() { return threadIdx; }
  static __CHIP_DEVICE dim3 dim_threads() { return blockDim; }
  static __CHIP_DEVICE dim3 group_dim() { return blockDim; }

  // Waiting does all the work of a split barrier.
  struct arrival_token {};
  static __CHIP_DEVICE arrival_token barrier_arrive() { return {}; }
  static __CHIP_DEVICE void barrier_wait(arrival_token &&) { sync(); }
};

/// Not a thread_group, so that kernels which never wait for the grid hold no call of its barrier.
class grid_group {
public:
  static __CHIP_DEVICE bool is_valid() { return true; }
  static __CHIP_DEVICE void sync() { __chip_grid_barrier(); }
  static __CHIP_DEVICE unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  static __CHIP_DEVICE unsigned long long block_rank() {
    return 1ull * (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __CHIP_DEVICE unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static __CHIP_DEVICE unsigned long long size() { return num_threads(); }
  static __CHIP_DEVICE unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static __CHIP_DEVICE dim3 dim_blocks() { return gridDim; }
  static __CHIP_DEVICE dim3 group_dim() { return gridDim; }
  static __CHIP_DEVICE dim3 block_index() { return blockIdx; }
  static __CHIP_DEVICE dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  static __CHIP_DEVICE dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }

  struct arrival_token {};
  static __CHIP_DEVICE arrival_token barrier_arrive() { return {}; }
  static __CHIP_DEVICE void barrier_wait(arrival_token &&) { sync(); }
};

namespace __detail {

/// What all groups within a warp share. `Group` turns a set of lanes into a set of ranks.
template <class Group> class lane_group : public thread_group {
public:
  __CHIP_DEVICE lane_group(unsigned mask, unsigned rank, unsigned size, unsigned part, unsigned parts)
      : thread_group(mask, rank, size), __part(part), __parts(parts) {}

  __CHIP_DEVICE void sync() const { __chip_sync_warp(__mask); }
  __CHIP_DEVICE unsigned thread_rank() const { return __rank; }
  __CHIP_DEVICE unsigned meta_group_rank() const { return __part; }
  __CHIP_DEVICE unsigned meta_group_size() const { return __parts; }

  __CHIP_DEVICE int any(int predicate) const { return __chip_ballot(__mask, predicate != 0) != 0; }
  __CHIP_DEVICE int all(int predicate) const { return !any(!predicate); }
  __CHIP_DEVICE unsigned ballot(int predicate) const { return ranks(__chip_ballot(__mask, predicate != 0)); }
  template <class T> __CHIP_DEVICE unsigned match_any(T value) const { return ranks(__chip::match_any(__mask, value)); }
  template <class T> __CHIP_DEVICE unsigned match_all(T value, int &all) const {
    return ranks(unsigned(__chip::match_all(__mask, value, &all)));
  }

private:
  __CHIP_DEVICE unsigned ranks(unsigned lanes) const { return static_cast<const Group *>(this)->__ranks(lanes); }
  unsigned __part, __parts;
};

} // namespace __detail

class coalesced_group : public __detail::lane_group<coalesced_group> {
public:
  __CHIP_DEVICE explicit coalesced_group(unsigned mask, unsigned part = 0, unsigned parts = 1)
      : lane_group(mask, __popc(mask & __detail::first_lanes(__chip_lane_id())), __popc(mask), part, parts) {}

  __CHIP_DEVICE unsigned num_threads() const { return __size; }
  __CHIP_DEVICE unsigned size() const { return __size; }

  template <class T> __CHIP_DEVICE T shfl(T value, unsigned rank) const {
    unsigned lane = __mask == ~0u ? rank : __fns(__mask, 0, int(rank % __size + 1));
    return __chip::shuffle(__mask, value, lane, 32, __CHIP_SHUFFLE_INDEX);
  }
  template <class T> __CHIP_DEVICE T shfl_down(T value, unsigned delta) const {
    return shfl(value, delta < __size - __rank ? __rank + delta : __rank);
  }
  template <class T> __CHIP_DEVICE T shfl_up(T value, unsigned delta) const {
    return shfl(value, delta <= __rank ? __rank - delta : __rank);
  }

  __CHIP_DEVICE unsigned __ranks(unsigned lanes) const {
    if (__mask == ~0u)
      return lanes;
    unsigned ranks = 0;
    for (unsigned rest = __mask, rank = 0; rest; rest &= rest - 1, rank++)
      ranks |= unsigned((lanes & rest & -rest) != 0) << rank;
    return ranks;
  }
};

__CHIP_DEVICE thread_block this_thread_block() { return {}; }
__CHIP_DEVICE grid_group this_grid() { return {}; }
__CHIP_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__chip_active_mask()); }

template <class Group> __CHIP_DEVICE void sync(const Group &group) { group.sync(); }
template <class Group> __CHIP_DEVICE void synchronize(const Group &group) { group.sync(); }
template <class Group> __CHIP_DEVICE auto thread_rank(const Group &group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group> __CHIP_DEVICE auto group_size(const Group &group) -> decltype(group.size()) {
  return group.size();
}

/// `size` is a power of two, at most 32.
__CHIP_DEVICE coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
  unsigned rank = unsigned(parent.thread_rank()), count = unsigned(parent.size()), first = rank & -size, mask;
  if (parent.__mask) {
    mask = parent.__mask & ~__detail::first_lanes(__fns(parent.__mask, 0, int(first + 1))) &
           __detail::first_lanes(__fns(parent.__mask, 0, int(first + size + 1)));
  } else {
    mask = __detail::first_lanes(count - first < size ? count - first : size) << first % 32;
  }
  return coalesced_group(mask, rank / size, (count + size - 1) / size);
}

template <class Group, class Label>
__CHIP_DEVICE coalesced_group labeled_partition(const __detail::lane_group<Group> &parent, Label label) {
  unsigned mask = __chip::match_any(parent.__mask, label), leader = __ffs(int(mask)) - 1;
  unsigned leaders = __chip_ballot(parent.__mask, leader == __chip_lane_id());
  return coalesced_group(mask, __popc(leaders & __detail::first_lanes(leader)), __popc(leaders));
}

template <class Group>
__CHIP_DEVICE coalesced_group binary_partition(const __detail::lane_group<Group> &parent, bool side) {
  unsigned chosen = __chip_ballot(parent.__mask, side), others = __chip_ballot(parent.__mask, !side);
  return chosen && others ? coalesced_group(side ? chosen : others, side, 2) : coalesced_group(chosen | others);
}

} // namespace __v1
using namespace __v1;
} // namespace cooperative_groups
