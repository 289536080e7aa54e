// What a suspended thread tells the loop that resumes it. llvm_passes/simt and bitcode/simt share this. Freestanding.
#pragma once

#include <stdint.h>

namespace chip::abi {

enum class SyncKind : uint16_t {
  Exit,
  Barrier,
  // These wait for the lanes of a mask, at any site of the same kind.
  SyncWarp,
  Ballot,
  ReadLane,
  // These wait for the lanes that are still at earlier sites.
  ActiveMask,
  Converge,
  Yield,
};

constexpr bool hasMask(SyncKind kind) { return kind >= SyncKind::SyncWarp && kind <= SyncKind::ReadLane; }
constexpr bool reconverges(SyncKind kind) { return kind >= SyncKind::ActiveMask; }

/// A site is a place's rank in program order, with the kind of wait in its low bits.
constexpr unsigned syncKindBits = 3;
constexpr unsigned syncRanks = 1 << (16 - syncKindBits);
constexpr uint16_t siteOf(unsigned rank, SyncKind kind) { return rank << syncKindBits | unsigned(kind); }

constexpr uint16_t exitSite = siteOf(0, SyncKind::Exit);
constexpr uint16_t startSite = siteOf(0, SyncKind::Barrier);
/// A thread resumed here reports a deadlock and ends.
constexpr uint16_t deadlockSite = siteOf(1, SyncKind::Converge);
constexpr unsigned firstSyncRank = 2;

/// How a thread that yields has fared in its loop.
enum Patience : uint32_t {
  Patient,
  /// It has polled for long, and may be waiting for lanes that are ahead of it.
  Stalled,
  /// Stalled in a loop that only another thread of its block can end.
  Stuck,
};

struct SyncRequest {
  uint16_t site;
  /// ReadLane: the lane to read.
  uint16_t lane;
  /// The lanes to wait for, which the operation's result replaces on release.
  uint32_t maskOrResult;
  /// ReadLane: the value on offer. Ballot: the predicate. Yield: its Patience.
  uint32_t value;

  constexpr SyncKind kind() const { return SyncKind(site % (1 << syncKindBits)); }
};

} // namespace chip::abi
