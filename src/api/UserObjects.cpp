// Resources of the program's that graphs keep alive.
#include "api/Graphs.h"

#include <climits>

namespace chip::api {

using graph::UserObject;

static unsigned checkedCount(unsigned references) {
  require(references && references <= INT_MAX, "the count of references is out of range");
  return references;
}

void UserObjectCreate(hipUserObject_t *object, void *pointer, hipHostFn_t destroy, unsigned references,
                      unsigned flags) {
  require(object && destroy, "the result or the destructor is null");
  require(flags == hipUserObjectNoDestructorSync, "the flags must be NoDestructorSync");
  *object = static_cast<hipUserObject_t>(UserObject::create([=] { destroy(pointer); }, checkedCount(references)));
}

void UserObjectRetain(hipUserObject_t object, unsigned count) { UserObject::of(object)->retain(checkedCount(count)); }
void UserObjectRelease(hipUserObject_t object, unsigned count) { UserObject::of(object)->release(checkedCount(count)); }

void GraphRetainUserObject(hipGraph_t graph, hipUserObject_t object, unsigned count, unsigned flags) {
  require(flags <= hipGraphUserObjectMove, "the flags are unknown");
  auto shared = UserObject::of(object);
  Graph::of(graph).userObjects[shared] += checkedCount(count);
  if (flags)
    shared->release(count);
}

void GraphReleaseUserObject(hipGraph_t graph, hipUserObject_t object, unsigned count) {
  auto &references = Graph::of(graph).userObjects;
  auto found = references.find(UserObject::of(object));
  checkedCount(count);
  if (found != references.end() && found->second > count)
    found->second -= count;
  else if (found != references.end())
    references.erase(found);
}

} // namespace chip::api
