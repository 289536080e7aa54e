// Command lists, and the rules for what is appended to them.
#include "Driver.h"

#include <bit>
#include <cstring>

namespace chip::backend::level0 {
namespace {

/// A command on its way into a list.
class Appending {
public:
  Appending(ze_command_list *list, ze_event *signal, uint32_t waitCount, ze_event **waits) : list(*list) {
    demand(!list->closed, "the list must be open");
    demand(waitCount == 0 || waits, "the events to wait for must be given");
    command.signal = signal;
    command.waits.assign(waits, waits + waitCount);
    if (signal)
      use(signal);
    for (ze_event *event : command.waits)
      use(event);
  }

  void use(Object *object) {
    demand(isAlive(object) && object->context() == list.context(), "everything must belong to the list's context");
    command.uses.push_back(object->shared_from_this());
  }

  /// Returns null for ordinary host memory.
  Allocation *reach(const void *address, size_t bytes) {
    Allocation *allocation = allocationAt(address);
    if (!allocation)
      return nullptr;
    use(allocation);
    demand(!allocation->device || allocation->device == list.device, "the memory must belong to the list's device");
    demand(bytes <= size_t(allocation->address + allocation->bytes - static_cast<const uint8_t *>(address)),
           "the range must lie within its allocation");
    return allocation;
  }

  ze_result_t finish(Command::Order order, std::function<void()> work = {}) {
    command.order = list.inOrder ? Command::Barrier : order;
    command.work = std::move(work);
    if (list.immediate)
      submit(list, std::move(command));
    else
      list.commands.push_back(std::make_shared<Command>(std::move(command)));
    return ZE_RESULT_SUCCESS;
  }

  Command command;

private:
  ze_command_list &list;
};

ze_command_list *createList(ze_context *context, ze_device *device, uint32_t group, bool inOrder) {
  demand(group < GroupCount, "the ordinal must be that of a group");
  demand(!inOrder || apiMinor() >= 7, "in-order lists need version 1.7");
  auto *list = make<ze_command_list>(context);
  list->device = device;
  list->group = group;
  list->inOrder = inOrder;
  return list;
}

uint32_t accessFlagFor(const Allocation &allocation) {
  return allocation.type == ZE_MEMORY_TYPE_HOST     ? ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST
         : allocation.type == ZE_MEMORY_TYPE_DEVICE ? ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE
                                                    : ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED;
}

} // namespace

ze_result_t zeCommandListCreate(ze_context *context, ze_device *device, const ze_command_list_desc_t *options,
                                ze_command_list **list) {
  *list = createList(context, device, checked(options).commandQueueGroupOrdinal,
                     checked(options).flags & ZE_COMMAND_LIST_FLAG_IN_ORDER);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListCreateImmediate(ze_context *context, ze_device *device, const ze_command_queue_desc_t *options,
                                         ze_command_list **list) {
  demand(checked(options).index == 0, "each group has one engine");
  *list = createList(context, device, options->ordinal, options->flags & ZE_COMMAND_QUEUE_FLAG_IN_ORDER);
  (*list)->immediate = true;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListDestroy(ze_command_list *list) { return destroy(list); }

ze_result_t zeCommandListClose(ze_command_list *list) {
  list->closed = !list->immediate;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListReset(ze_command_list *list) {
  demand(list->pendingUses == 0, "the device still refers to the list");
  list->commands.clear();
  list->closed = false;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListHostSynchronize(ze_command_list *list, uint64_t timeout) {
  demand(list->immediate, "the list must be immediate");
  return await(timeout, [list] { return list->commands.empty(); });
}

ze_result_t zeCommandListAppendWriteGlobalTimestamp(ze_command_list *list, uint64_t *to, ze_event *signal,
                                                    uint32_t waitCount, ze_event **waits) {
  Appending appending(list, signal, waitCount, waits);
  demand(appending.reach(to, sizeof *to) && reinterpret_cast<uintptr_t>(to) % sizeof *to == 0,
         "the timestamp must go to an aligned place in an allocation");
  return appending.finish(Command::Free, [to] { *to = timestamp(); });
}

ze_result_t zeCommandListAppendBarrier(ze_command_list *list, ze_event *signal, uint32_t waitCount, ze_event **waits) {
  return Appending(list, signal, waitCount, waits).finish(waitCount ? Command::Fence : Command::Barrier);
}

ze_result_t zeCommandListAppendWaitOnEvents(ze_command_list *list, uint32_t waitCount, ze_event **waits) {
  return Appending(list, nullptr, waitCount, waits).finish(Command::Fence);
}

ze_result_t zeCommandListAppendMemoryCopy(ze_command_list *list, void *to, const void *from, size_t bytes,
                                          ze_event *signal, uint32_t waitCount, ze_event **waits) {
  Appending appending(list, signal, waitCount, waits);
  demand(to && from && bytes > 0, "a copy must have addresses and a size");
  appending.reach(to, bytes);
  appending.reach(from, bytes);
  return appending.finish(Command::Free, [=] { std::memmove(to, from, bytes); });
}

ze_result_t zeCommandListAppendMemoryFill(ze_command_list *list, void *to, const void *pattern, size_t patternBytes,
                                          size_t bytes, ze_event *signal, uint32_t waitCount, ze_event **waits) {
  Appending appending(list, signal, waitCount, waits);
  demand(std::has_single_bit(patternBytes) && patternBytes <= (list->group == ComputeGroup ? maxPatternBytes : 1),
         "the pattern's size must be a power of two within the group's limit");
  demand(reinterpret_cast<uintptr_t>(to) % patternBytes == 0 && bytes % patternBytes == 0 && bytes > 0,
         "address and size must be multiples of the pattern's size");
  demand(appending.reach(to, bytes), "a fill must go to an allocation");
  std::string kept(static_cast<const char *>(pattern), patternBytes);
  return appending.finish(Command::Free, [=, start = static_cast<char *>(to)] {
    kept.copy(start, patternBytes);
    for (size_t done = patternBytes; done < bytes; done *= 2)
      std::memcpy(start + done, start, std::min(done, bytes - done));
  });
}

ze_result_t zeCommandListAppendMemoryCopyRegion(ze_command_list *list, void *to, const ze_copy_region_t *toRegion,
                                                uint32_t toPitch, uint32_t toSlicePitch, const void *from,
                                                const ze_copy_region_t *fromRegion, uint32_t fromPitch,
                                                uint32_t fromSlicePitch, ze_event *signal, uint32_t waitCount,
                                                ze_event **waits) {
  Appending appending(list, signal, waitCount, waits);
  size_t width = toRegion->width, rows = toRegion->height, slices = std::max(toRegion->depth, 1u);
  demand(width == fromRegion->width && rows == fromRegion->height && toRegion->depth == fromRegion->depth,
         "the regions must have the same size");
  demand(width > 0 && rows > 0 && width <= std::min(toPitch, fromPitch), "rows must be within their pitch");
  auto rowsOf = [&](const void *base, const ze_copy_region_t &region, size_t pitch, size_t slicePitch) {
    auto row = [=](size_t y, size_t z) {
      return static_cast<char *>(const_cast<void *>(base)) + region.originX + (region.originY + y) * pitch +
             (region.depth ? (region.originZ + z) * slicePitch : 0);
    };
    appending.reach(row(0, 0), row(rows - 1, slices - 1) + width - row(0, 0));
    return row;
  };
  auto target = rowsOf(to, *toRegion, toPitch, toSlicePitch);
  auto source = rowsOf(from, *fromRegion, fromPitch, fromSlicePitch);
  return appending.finish(Command::Free, [=] {
    for (size_t z = 0; z < slices; ++z)
      for (size_t y = 0; y < rows; ++y)
        std::memmove(target(y, z), source(y, z), width);
  });
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list *list, ze_kernel *kernel, const ze_group_count_t *count,
                                            ze_event *signal, uint32_t waitCount, ze_event **waits) {
  Appending appending(list, signal, waitCount, waits);
  auto &module = static_cast<ze_module &>(*kernel->parent);
  Dim3 groups{count->groupCountX, count->groupCountY, count->groupCountZ};
  demand(list->group == ComputeGroup && list->device == module.device, "the list must compute on the module's device");
  demand(groups.count() > 0 && kernel->groupSize.count() > 0 && !kernel->argument.empty(),
         "a launch must have groups, a group size and its argument");
  appending.use(kernel);
  for (size_t offset = 0; offset + sizeof(void *) <= kernel->argument.size(); offset += sizeof(void *)) {
    void *address = nullptr;
    std::memcpy(&address, &kernel->argument[offset], sizeof address);
    if (Allocation *allocation = allocationAt(address)) {
      demand(kernel->indirectAccess & accessFlagFor(*allocation), "a pointer in a structure needs indirect access");
      appending.command.uses.push_back(allocation->shared_from_this());
    }
  }
  appending.command.isKernel = true;
  return appending.finish(Command::Free,
                          [groups, code = module.code, size = kernel->groupSize, argument = kernel->argument] {
                            processor().queue->launch({code.get(), groups, size, argument});
                            processor().queue->finish();
                          });
}

ze_result_t zeCommandListImmediateAppendCommandListsExp(ze_command_list *list, uint32_t count, ze_command_list **lists,
                                                        ze_event *signal, uint32_t waitCount, ze_event **waits) {
  demand(list->immediate, "the list must be immediate");
  Appending end(list, signal, 0, nullptr);
  for (ze_command_list *closed : std::span(lists, count)) {
    end.use(closed);
    demand(closed->closed && closed->group == list->group && closed->device == list->device,
           "a list to run must be closed, and made for the same engines");
    demand(closed->pendingUses == 0, "a list must not be submitted while it still runs");
  }
  Appending(list, nullptr, waitCount, waits).finish(Command::Fence);
  for (ze_command_list *closed : std::span(lists, count))
    for (const auto &command : closed->commands)
      submit(*list, *command);
  return end.finish(Command::Barrier);
}

} // namespace chip::backend::level0
