// Contexts. As in HIP, one is another name for its device, whose memory and streams all of its contexts share.
#include "api/Devices.h"
#include "core/HandleTable.h"

namespace chip::api {

namespace {

struct Context {
  Device &device;
  bool primary;
  std::atomic<int> retains{0};
};

Context &contextOf(hipCtx_t handle) { return Handles<Context>::get(handle, Status::InvalidContext); }

/// Has no destructor, so that static destructors can still choose a device.
class ContextStack {
public:
  /// Until a thread handles contexts itself, it has the primary one of its device.
  hipCtx_t top() const {
    return !depth && !emptied ? primaryOf(currentDevice()) : depth ? handles[depth - 1] : nullptr;
  }

  void push(hipCtx_t context) {
    require(depth < handles.size(), "a thread's stack holds at most 256 contexts");
    setCurrentDevice(contextOf(context).device.index());
    handles[depth++] = context;
  }

  void pop() {
    depth -= depth > 0;
    emptied = !depth;
    if (depth && Handles<Context>::contains(top()))
      setCurrentDevice(contextOf(top()).device.index());
  }

  void replaceTop(hipCtx_t context) {
    contextOf(context);
    depth -= depth > 0;
    push(context);
  }

  void followCurrentDevice() {
    emptied = false;
    if (depth)
      replaceTop(primaryOf(currentDevice()));
  }

private:
  std::array<hipCtx_t, 256> handles{};
  size_t depth = 0;
  bool emptied = false;
};

thread_local ContextStack contexts;

} // namespace

hipCtx_t primaryOf(const Device &device) {
  static const auto *all = [] {
    auto *made = new std::vector<hipCtx_t>;
    for (const auto &each : Runtime::get().devices())
      made->push_back(Handles<Context>::add<hipCtx_t>(std::make_shared<Context>(*each, true)));
    return made;
  }();
  return (*all)[device.index()];
}

void SetDevice(int device) {
  setCurrentDevice(device);
  contexts.followCurrentDevice();
}

void CtxCreate(hipCtx_t *context, unsigned flags, hipDevice_t device) {
  hipCtx_t &result = pointee(context);
  DevicePrimaryCtxSetFlags(device, flags);
  result = Handles<Context>::add<hipCtx_t>(std::make_shared<Context>(deviceAt(device), false));
  contexts.push(result);
}

void CtxDestroy(hipCtx_t context) {
  require(context, "the context is null");
  require(!contextOf(context).primary, "a primary context cannot be destroyed", Status::InvalidContext);
  contextOf(context).device.drain();
  if (contexts.top() == context)
    contexts.pop();
  Handles<Context>::remove(context);
}

void CtxPushCurrent(hipCtx_t context) { contexts.push(context); }

void CtxPopCurrent(hipCtx_t *context) {
  require(contexts.top(), "the thread has no context", Status::InvalidContext);
  storeIfWanted(context, contexts.top());
  contexts.pop();
}

void CtxSetCurrent(hipCtx_t context) { context ? contexts.replaceTop(context) : contexts.pop(); }
void CtxGetCurrent(hipCtx_t *context) { pointee(context) = contexts.top(); }

void CtxGetApiVersion(hipCtx_t context, int *version) {
  contextOf(context ? context : contexts.top());
  pointee(version) = 3020; // What CUDA's driver has answered since its contexts last changed.
}

void CtxEnablePeerAccess(hipCtx_t peer, unsigned flags) {
  DeviceEnablePeerAccess(contextOf(peer).device.index(), flags);
}

void CtxDisablePeerAccess(hipCtx_t peer) { DeviceDisablePeerAccess(contextOf(peer).device.index()); }

void DevicePrimaryCtxRetain(hipCtx_t *context, hipDevice_t device) {
  pointee(context) = primaryOf(deviceAt(device));
  contextOf(*context).retains++;
}

/// The runtime API keeps a reference of its own, so the last release destroys nothing.
void DevicePrimaryCtxRelease(hipDevice_t device) {
  std::atomic<int> &retains = contextOf(primaryOf(deviceAt(device))).retains;
  int count = retains;
  do
    require(count > 0, "the primary context has not been retained", Status::InvalidContext);
  while (!retains.compare_exchange_weak(count, count - 1));
}

void DevicePrimaryCtxReset(hipDevice_t device) { resetDevice(deviceAt(device)); }

void DevicePrimaryCtxGetState(hipDevice_t device, unsigned *flags, int *active) {
  Device &owner = deviceAt(device);
  pointee(flags) = owner.flags;
  pointee(active) = owner.isOpen() || contextOf(primaryOf(owner)).retains > 0;
}

void DevicePrimaryCtxSetFlags(hipDevice_t device, unsigned flags) {
  checkDeviceFlags(flags);
  deviceAt(device).flags = flags;
}

} // namespace chip::api
