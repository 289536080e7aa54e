#include "core/DeviceMemory.h"

#include "core/Coherence.h"
#include "core/Device.h"
#include "core/Sanitizer.h"
#include "support/Log.h"
#include "support/Options.h"

#include <unistd.h>

namespace chip {

using backend::MemoryKind;

static Arena makeArena(Device &device, backend::Context &context, MemoryKind kind) {
  size_t spareLimit = device.info().memoryBytes / 8;
  return {context, kind, kind == MemoryKind::Host ? std::min<size_t>(spareLimit, 1 << 30) : spareLimit,
          device.traits().sharesHostMemory};
}

DeviceMemory::DeviceMemory(Device &device, backend::Context &context, Coherence &coherence)
    : device(device), context(context), coherence(coherence), hostCoherent(context.coherent(MemoryKind::Host)),
      sharedCoherent(context.coherent(MemoryKind::Shared)),
      arenas{makeArena(device, context, MemoryKind::Device), makeArena(device, context, MemoryKind::Host),
             makeArena(device, context, MemoryKind::Shared)} {}

MemoryKind DeviceMemory::kindOf(MemoryType type) const {
  if (type == MemoryType::Pinned || device.traits().sharesHostMemory)
    return MemoryKind::Host;
  return type == MemoryType::Managed ? MemoryKind::Shared : MemoryKind::Device;
}

std::byte *DeviceMemory::obtain(MemoryType type, size_t bytes) {
  if (!handedOver(type))
    return arenas[static_cast<size_t>(kindOf(type))].allocate(options().sanitizeMemory ? sanitizer::paddedBytes(bytes)
                                                                                       : bytes);
  // Never part of a slab: the host may use a new allocation while kernels use its neighbours.
  auto *address = static_cast<std::byte *>(context.allocate(kindOf(type), bytes));
  try {
    coherence.add(address, bytes);
  } catch (...) {
    context.release(address);
    throw;
  }
  return address;
}

std::byte *DeviceMemory::allocate(MemoryType type, size_t bytes) {
  static const size_t hostBytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  size_t total = device.info().memoryBytes,
         room = type == MemoryType::Device ? total - std::min(total, used.load()) : std::max(total, hostBytes);
  if (bytes > room)
    fail(Status::OutOfMemory, "cannot allocate ", bytes, " bytes on ", device.info().name, ": ", room, " are free");
  std::byte *address;
  try {
    address = obtain(type, bytes);
  } catch (const backend::Error &error) {
    if (error.kind != backend::Error::OutOfMemory)
      throw;
    trim();
    address = obtain(type, bytes);
  }
  if (type != MemoryType::Pinned)
    used += bytes;
  return address;
}

void DeviceMemory::release(MemoryType type, std::byte *address, size_t bytes) noexcept {
  if (type != MemoryType::Pinned)
    used -= bytes;
  try {
    Arena &arena = arenas[static_cast<size_t>(kindOf(type))];
    if (!handedOver(type) && options().sanitizeMemory) [[unlikely]] {
      size_t padded = sanitizer::paddedBytes(bytes);
      return sanitizer::quarantine(padded, [&arena, address, padded] { arena.release(address, padded); });
    }
    if (!handedOver(type))
      return arena.release(address, bytes);
    coherence.remove(address);
    context.release(address);
  } catch (const std::exception &error) {
    log::info("the driver did not take memory back: ", error.what());
  }
}

void DeviceMemory::trim() {
  sanitizer::emptyQuarantine();
  for (Arena &arena : arenas)
    arena.trim();
}

} // namespace chip
