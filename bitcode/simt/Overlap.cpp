// The loop in which one work-item runs several blocks in turns, once the first seems to wait for one that has not
// started.
#include "services/Services.h"
#include "simt/Release.h"

namespace {

/// Long enough for an earlier block on another core to get on, as a rule.
constexpr unsigned patientRounds = 256;

struct Block {
  unsigned x, y, z;
  uint16_t site;
};

/// Hands out the indices of the grid in order. Groups that come late find none left.
class Tickets {
public:
  explicit Tickets(Block own) : own(own) {}

  bool take(Block &block) {
    if (exhausted)
      return false;
    if (!counted()) {
      block = own;
      return exhausted = true;
    }
    uint32_t ticket = add(services().blocksStarted, 1);
    block = {ticket % width, ticket / width % height, ticket / width / height, startSite};
    exhausted = ticket >= blocks;
    return !exhausted;
  }

  /// The last group leaves the counters at 0. The grid barrier's is free, as the launch is not cooperative.
  void leave() const {
    Services &state = services();
    if (counted() && add(state.blocksAtBarrier, 1) == blocks - 1) {
      __atomic_store_n(&state.blocksStarted, 0, __ATOMIC_RELAXED);
      __atomic_store_n(&state.blocksAtBarrier, 0, __ATOMIC_RELAXED);
    }
  }

private:
  /// Each group may draw one ticket too many.
  bool counted() const { return blocks <= INT32_MAX; }

  Block own;
  uint32_t width = __chip_grid_dim(0), height = __chip_grid_dim(1);
  uint64_t blocks = uint64_t(width) * height * __chip_grid_dim(2);
  bool exhausted = false;
};

} // namespace

/// `room` is for `capacity` blocks of four words, and x, y and z are the group's own index.
CHIP_EXPORT void __chip_run_blocks_in_turns(Block *room, unsigned capacity, unsigned x, unsigned y, unsigned z) {
  static_assert(sizeof(Block) == 4 * sizeof(uint32_t));
  Tickets tickets({x, y, z, startSite});
  for (unsigned used = tickets.take(room[0]), live = used, rounds = 0; live;) {
    unsigned vacant = used;
    live = 0;
    for (unsigned slot = 0; slot < used; slot++) {
      Block &block = room[slot];
      SyncRequest request = {block.site, 0, 0, 0};
      if (request.site != exitSite)
        __chip_resume(&request, slot, block.x, block.y, block.z);
      block.site = request.site;
      live += request.site != exitSite;
      vacant = request.site == exitSite ? slot : vacant;
    }
    if (live && ++rounds > patientRounds && vacant < capacity) {
      Block next;
      if (tickets.take(next)) {
        room[vacant] = next;
        used += vacant == used;
      }
    }
  }
  tickets.leave();
}
