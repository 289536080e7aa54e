#include "core/graph/UserObject.h"

#include "core/HandleTable.h"

namespace chip::graph {

/// The handle must not keep the object alive.
using Reference = std::weak_ptr<UserObject>;

void *UserObject::create(std::function<void()> destroy, uint32_t references) {
  auto object = std::make_shared<UserObject>();
  object->handle = Handles<Reference>::add(std::make_shared<Reference>(object));
  object->destroy = std::move(destroy);
  object->retain(references);
  return object->handle;
}

std::shared_ptr<UserObject> UserObject::of(const void *handle) {
  auto object = Handles<Reference>::get(handle, Status::InvalidValue).lock();
  require(object != nullptr, "the user object has been destroyed");
  return object;
}

UserObject::~UserObject() {
  if (!handle)
    return;
  Handles<Reference>::remove(handle);
  destroy();
}

void UserObject::retain(uint32_t count) {
  std::lock_guard lock(mutex);
  userReferences += count;
  heldByUser = shared_from_this();
}

void UserObject::release(uint32_t count) {
  std::shared_ptr<UserObject> outlivesLock;
  std::lock_guard lock(mutex);
  if (count > userReferences)
    return;
  userReferences -= count;
  if (!userReferences)
    outlivesLock = std::move(heldByUser);
}

} // namespace chip::graph
