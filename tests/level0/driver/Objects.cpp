// The lifetimes of objects.
#include "Driver.h"

#include <unordered_map>

namespace chip::backend::level0 {

static auto &living() {
  static auto *objects = new std::unordered_map<const Object *, std::shared_ptr<Object>>;
  return *objects;
}

std::mutex &driverMutex() {
  static auto *mutex = new std::mutex;
  return *mutex;
}

ze_context *Object::context() {
  auto *self = dynamic_cast<ze_context *>(this);
  return self || !parent ? self : parent->context();
}

void adopt(const std::shared_ptr<Object> &object, Object *parent) {
  if (parent) {
    object->parent = parent->shared_from_this();
    ++parent->children;
  }
  living().emplace(object.get(), object);
}

bool isAlive(const Object *object) { return living().contains(object); }

ze_result_t destroy(Object *object) {
  demand(object->pendingUses == 0, "the device still refers to the object");
  demand(object->children == 0, "what was made from the object must be destroyed first");
  --object->parent->children;
  object->destroyed = true;
  living().erase(object);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeContextCreate(ze_driver *driver, const ze_context_desc_t *options, ze_context **context) {
  checked(options);
  *context = make<ze_context>(driver);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeContextDestroy(ze_context *context) { return destroy(context); }

} // namespace chip::backend::level0
