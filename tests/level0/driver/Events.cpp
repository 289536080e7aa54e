#include "Driver.h"

namespace chip::backend::level0 {

static ze_event_pool &poolOf(ze_event *event) { return static_cast<ze_event_pool &>(*event->parent); }

ze_result_t zeEventPoolCreate(ze_context *context, const ze_event_pool_desc_t *options, uint32_t, ze_device **,
                              ze_event_pool **pool) {
  demand(checked(options).count > 0, "a pool must have room for an event");
  *pool = make<ze_event_pool>(context);
  (*pool)->hostVisible = options->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE;
  (*pool)->taken.resize(options->count);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventPoolDestroy(ze_event_pool *pool) { return destroy(pool); }

ze_result_t zeEventCreate(ze_event_pool *pool, const ze_event_desc_t *options, ze_event **event) {
  demand(checked(options).index < pool->taken.size() && !pool->taken[options->index],
         "the index must be a free place in the pool");
  pool->taken[options->index] = true;
  *event = make<ze_event>(pool);
  (*event)->index = options->index;
  (*event)->flushesForHost = options->signal & ZE_EVENT_SCOPE_FLAG_HOST;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventDestroy(ze_event *event) {
  auto kept = event->shared_from_this();
  destroy(event);
  poolOf(event).taken[event->index] = false;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventHostSynchronize(ze_event *event, uint64_t timeout) {
  demand(poolOf(event).hostVisible && event->flushesForHost, "the event must be visible to the host, with its scope");
  return await(timeout, [event, kept = event->shared_from_this()] { return event->signalled; });
}

ze_result_t zeEventQueryStatus(ze_event *event) { return zeEventHostSynchronize(event, 0); }

ze_result_t zeEventHostReset(ze_event *event) {
  demand(event->pendingUses == 0, "the device still refers to the event");
  event->signalled = false;
  return ZE_RESULT_SUCCESS;
}

} // namespace chip::backend::level0
