#include "core/Arena.h"

#include "support/Log.h"

#include <algorithm>
#include <sys/mman.h>
#include <utility>

namespace chip {
namespace {

constexpr size_t largestSmall = 1 << 20, smallestSlab = 4 << 20, largestSlab = 64 << 20;
constexpr size_t mostRecent = 8;
constexpr size_t pageBytes = 4096, staggerBytes = 32 << 10;
/// A pointer to one allocation's end is then never the next one's start, which specialisation and the sanitizer need.
constexpr size_t separation = 1;

size_t roundUp(size_t bytes, size_t multiple) { return (bytes + multiple - 1) / multiple * multiple; }

/// GPUs forgive accesses a little outside an array, and programs have come to rely on it. These pages stay untouched.
constexpr size_t marginBytes = 1 << 20;

/// A GPU's fresh memory is zero too. Huge pages take far fewer faults to touch, and fewer TLB misses to walk.
void prepareHostSlab(std::byte *slab, size_t bytes) {
  std::byte *firstPage = slab - reinterpret_cast<uintptr_t>(slab) % pageBytes;
  for (int advice : {MADV_DONTNEED, MADV_HUGEPAGE})
    madvise(firstPage, bytes + pageBytes, advice);
}

} // namespace

Arena::Arena(backend::Context &context, backend::MemoryKind kind, size_t spareLimit, bool inHostMemory)
    : context(context), kind(kind), spareLimit(spareLimit), inHostMemory(inHostMemory),
      margin(inHostMemory ? marginBytes : 0) {}

Arena::~Arena() { trim(); }

std::byte *Arena::allocate(size_t bytes) {
  return bytes <= largestSmall ? allocateSmall(roundUp(bytes + separation, alignment)) : allocateLarge(bytes);
}

std::byte *Arena::allocateSmall(size_t bytes) {
  std::unique_lock lock(mutex);
  if (auto same = std::ranges::find(recent, bytes, &Span::first); same != recent.end()) {
    std::byte *address = same->second;
    recent.erase(same);
    return address;
  }
  Span gap;
  if (auto fit = gapsBySize.lower_bound({bytes, nullptr}); fit != gapsBySize.end()) {
    gap = *fit;
    removeGap(gap.second, gap.first);
  } else {
    size_t wanted = std::clamp(slabs.size() * smallestSlab, smallestSlab, largestSlab);
    gap = takeSlab(smallestSlab, wanted, largestSlab, lock);
  }
  if (gap.first > bytes)
    addGap(gap.second + bytes, gap.first - bytes);
  return gap.second;
}

std::byte *Arena::allocateLarge(size_t bytes) {
  // Arrays that all start at a page's start compete for the same sets of a CPU's caches.
  size_t needed = roundUp(bytes + (inHostMemory ? staggerBytes + pageBytes : separation), pageBytes);
  std::unique_lock lock(mutex);
  std::byte *slab = takeSlab(needed, needed, needed + needed / 2, lock).second;
  return inHostMemory ? slab + 512 + largeCount++ * (pageBytes + 512) % staggerBytes : slab;
}

Arena::Span Arena::takeSlab(size_t least, size_t wanted, size_t most, std::unique_lock<std::mutex> &lock) {
  Span slab{wanted, nullptr};
  auto misfit = [&](const Span &spare) { return spare.first < least ? SIZE_MAX : spare.first; };
  if (auto best = std::ranges::min_element(spares, {}, misfit); best != spares.end() && misfit(*best) <= most) {
    slab = *best;
    spares.erase(best);
    spareBytes -= slab.first;
  } else {
    lock.unlock();
    slab.second = static_cast<std::byte *>(context.allocate(kind, wanted + 2 * margin)) + margin;
    if (inHostMemory)
      prepareHostSlab(slab.second, wanted);
    lock.lock();
  }
  slabs.emplace(slab.second, slab.first);
  return slab;
}

void Arena::release(std::byte *address, size_t bytes) {
  std::unique_lock lock(mutex);
  if (bytes > largestSmall) {
    takeBack(address, 0);
  } else {
    recent.emplace_back(roundUp(bytes + separation, alignment), address);
    if (recent.size() > mostRecent) {
      takeBack(recent.front().second, recent.front().first);
      recent.erase(recent.begin());
    }
  }
  shrinkTo(spareLimit, lock);
}

void Arena::takeBack(std::byte *address, size_t smallBytes) {
  auto slab = std::prev(slabs.upper_bound(address));
  auto [slabStart, slabBytes] = *slab;
  if (smallBytes) {
    std::byte *end = address + smallBytes;
    if (auto after = gapsByAddress.find(end); after != gapsByAddress.end() && end != slabStart + slabBytes) {
      end += after->second;
      removeGap(after->first, after->second);
    }
    if (auto before = gapsByAddress.lower_bound(address); before != gapsByAddress.begin() && address != slabStart)
      if (--before; before->first + before->second == address) {
        address = before->first;
        removeGap(before->first, before->second);
      }
    if (end - address != static_cast<ptrdiff_t>(slabBytes))
      return addGap(address, end - address);
  }
  slabs.erase(slab);
  spares.emplace_back(slabBytes, slabStart);
  spareBytes += slabBytes;
}

void Arena::trim() {
  std::unique_lock lock(mutex);
  for (auto [bytes, address] : std::exchange(recent, {}))
    takeBack(address, bytes);
  shrinkTo(0, lock);
}

void Arena::shrinkTo(size_t limit, std::unique_lock<std::mutex> &lock) {
  while (spareBytes > limit) {
    auto [bytes, address] = spares.front();
    spares.erase(spares.begin());
    spareBytes -= bytes;
    lock.unlock();
    try {
      context.release(address - margin);
    } catch (const backend::Error &error) {
      log::info("the driver did not take memory back: ", error.what());
    }
    lock.lock();
  }
}

void Arena::addGap(std::byte *address, size_t bytes) {
  gapsByAddress.emplace(address, bytes);
  gapsBySize.emplace(bytes, address);
}

void Arena::removeGap(std::byte *address, size_t bytes) {
  gapsByAddress.erase(address);
  gapsBySize.erase({bytes, address});
}

} // namespace chip
