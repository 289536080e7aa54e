// Nodes whose bodies run if, or while, a value in device memory says so.
#pragma once

#include "core/Memory.h"

#include <functional>

namespace chip {
class Stream;
}

namespace chip::graph {

/// A value that kernels set. Its handle is its address.
class Condition {
public:
  /// Each launch of the graph starts it at `initial`, if there is one.
  static std::shared_ptr<Condition> create(Device &device, std::optional<uint32_t> initial);
  /// For the one node that may use it. Throws InvalidValue.
  static std::shared_ptr<Condition> claim(uint64_t handle);
  Condition(Device &device, std::optional<uint32_t> initial);
  ~Condition();

  Device &device() const { return owner; }
  uint64_t handle() const { return word.address(); }
  void reset(Stream &stream) const;
  /// Waits for `own`, which steer() gave.
  uint32_t read(Stream &own) const;

private:
  Device &owner;
  Buffer word;
  std::optional<uint32_t> initial;
};

/// Empty graphs for the program to fill, which go with their node.
struct Bodies {
  explicit Bodies(size_t count);
  Bodies(const Bodies &) = delete;
  ~Bodies();

  std::vector<void *> handles;
};

struct Conditional {
  /// The numbers are the API's.
  enum Kind { If, While, Switch } kind;
  std::shared_ptr<Condition> condition;
  std::shared_ptr<Bodies> bodies;

  /// Calls `runBody` with the index of each body that is to run. One that does not exist runs nothing.
  void run(Stream &own, const std::function<void(size_t)> &runBody) const;
};

} // namespace chip::graph
