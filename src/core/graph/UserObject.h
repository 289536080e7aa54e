// A resource of the user's, destroyed when neither the user nor any graph refers to it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

namespace chip::graph {

/// Graphs hold it by shared pointers. The user's references are a count, and hold it while they are not zero.
class UserObject : public std::enable_shared_from_this<UserObject> {
public:
  static void *create(std::function<void()> destroy, uint32_t references);
  /// Throws InvalidValue.
  static std::shared_ptr<UserObject> of(const void *handle);
  ~UserObject();

  void retain(uint32_t count);
  void release(uint32_t count);

private:
  std::function<void()> destroy;
  void *handle = nullptr;
  std::mutex mutex;
  uint64_t userReferences = 0;
  std::shared_ptr<UserObject> heldByUser;
};

/// How many references a graph has to each object.
using UserObjectReferences = std::map<std::shared_ptr<UserObject>, uint64_t>;

} // namespace chip::graph
