#include "backend/Level0/List.h"

#include "backend/Level0/Kernel.h"

#include <algorithm>
#include <utility>

namespace chip::backend::level0 {

Owned<ze_command_list_handle_t> createImmediateList(const Session &session, uint32_t group, uint32_t flags,
                                                    int priority) {
  ze_command_queue_desc_t options{.ordinal = group,
                                  .flags = flags,
                                  .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
                                  .priority = priority < 0 ? ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH
                                                           : ZE_COMMAND_QUEUE_PRIORITY_NORMAL};
  auto list = ZE_CREATE(zeCommandListCreateImmediate, zeCommandListDestroy, session.context.get(),
                        session.description.device, &options);
  // The layer takes a new immediate list for a closed one.
  if (validation::enabled)
    ZE_CALL(zeCommandListReset, list.get());
  return list;
}

List List::immediate(const Session &session, int priority) {
  const Description &device = session.description;
  uint32_t flags = device.hasInOrderLists() ? uint32_t{ZE_COMMAND_QUEUE_FLAG_IN_ORDER} : 0;
  return {device, createImmediateList(session, device.computeGroup, flags, priority), device.hasInOrderLists()};
}

List List::recorded(const Session &session) {
  const Description &device = session.description;
  ze_command_list_desc_t options{.commandQueueGroupOrdinal = device.computeGroup,
                                 .flags = ZE_COMMAND_LIST_FLAG_IN_ORDER};
  return {device, ZE_CREATE(zeCommandListCreate, zeCommandListDestroy, session.context.get(), device.device, &options),
          true};
}

List List::borrowed(const Session &session, ze_command_list_handle_t immediateList) {
  return {session.description, Owned<ze_command_list_handle_t>::borrow(immediateList), false};
}

void List::keepOrder() {
  if (!inOrder)
    ZE_CALL(zeCommandListAppendBarrier, handle(), nullptr, 0, nullptr);
}

void List::copy(void *to, const void *from, size_t bytes) {
  if (bytes == 0 || to == from)
    return;
  keepOrder();
  ZE_CALL(zeCommandListAppendMemoryCopy, handle(), to, from, bytes, nullptr, 0, nullptr);
}

void List::copyBox(void *to, Pitch toPitch, const void *from, Pitch fromPitch, size_t rowBytes, size_t rows,
                   size_t slices) {
  copyRegion(
      {static_cast<uint8_t *>(to), toPitch, static_cast<const uint8_t *>(from), fromPitch, rowBytes, rows, slices});
}

void List::copyRegion(const Box &box) {
  if (box.empty() || box.contiguous())
    return copy(box.to, box.from, box.bytes());
  // The command's sizes have 32 bits.
  auto fits = [&](Pitch pitch) {
    return pitch.row >= box.rowBytes && pitch.slice >= pitch.row * box.rows && pitch.slice * box.slices <= UINT32_MAX;
  };
  if (fits(box.toPitch) && fits(box.fromPitch)) {
    ze_copy_region_t region{.width = uint32_t(box.rowBytes),
                            .height = uint32_t(box.rows),
                            .depth = box.slices > 1 ? uint32_t(box.slices) : 0};
    keepOrder();
    ZE_CALL(zeCommandListAppendMemoryCopyRegion, handle(), box.to, &region, box.toPitch.row, box.toPitch.slice,
            box.from, &region, box.fromPitch.row, box.fromPitch.slice, nullptr, 0, nullptr);
    return;
  }
  for (size_t z = 0; z < box.slices; ++z) {
    Box slice = box.slice(z);
    if (slice.toPitch.row * box.rows <= UINT32_MAX && slice.fromPitch.row * box.rows <= UINT32_MAX &&
        std::min(slice.toPitch.row, slice.fromPitch.row) >= box.rowBytes)
      copyRegion(slice);
    else
      slice.forEachRow([&](void *to, const void *from, size_t bytes) { copy(to, from, bytes); });
  }
}

void List::fill(void *to, ByteView pattern, size_t bytes) {
  fillAnyPattern(*this, to, pattern, bytes, description.maxPatternBytes, [&](void *start, ByteView part, size_t size) {
    keepOrder();
    ZE_CALL(zeCommandListAppendMemoryFill, handle(), start, part.data(), part.size(), size, nullptr, 0, nullptr);
    holdsPatterns = true;
  });
}

void List::launch(const Launch &launch) {
  keepOrder();
  static_cast<ZeKernel *>(launch.kernel)->append(handle(), launch);
}

void List::writeTimestamp(uint64_t *to) {
  keepOrder();
  ZE_CALL(zeCommandListAppendWriteGlobalTimestamp, handle(), to, nullptr, 0, nullptr);
}

// Intel's driver keeps a copy of each fill's pattern until the list itself is synchronised.
void List::releasePatterns() {
  if (std::exchange(holdsPatterns, false) && description.apiVersion >= makeVersion(1, 6) &&
      functions.zeCommandListHostSynchronize)
    isReady(ZE_TRY(zeCommandListHostSynchronize, handle(), 0), "zeCommandListHostSynchronize");
}

} // namespace chip::backend::level0
