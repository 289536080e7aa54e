#include "core/graph/Conditional.h"

#include "core/Runtime.h"
#include "core/Steering.h"
#include "core/graph/Graph.h"

namespace chip::graph {
namespace {

struct Unclaimed {
  std::mutex mutex;
  std::map<uint64_t, std::weak_ptr<Condition>> byHandle;
};

Unclaimed &unclaimed() {
  static auto *all = new Unclaimed;
  return *all;
}

} // namespace

std::shared_ptr<Condition> Condition::create(Device &device, std::optional<uint32_t> initial) {
  auto condition = std::make_shared<Condition>(device, initial);
  std::lock_guard lock(unclaimed().mutex);
  unclaimed().byHandle[condition->handle()] = condition;
  return condition;
}

std::shared_ptr<Condition> Condition::claim(uint64_t handle) {
  std::unique_lock lock(unclaimed().mutex);
  auto entry = unclaimed().byHandle.extract(handle);
  lock.unlock();
  auto condition = entry ? entry.mapped().lock() : nullptr;
  require(condition != nullptr, "the conditional handle is invalid, or another node has it");
  return condition;
}

Condition::Condition(Device &device, std::optional<uint32_t> initial)
    : owner(device), word(device, MemoryType::Device, sizeof(uint32_t)), initial(initial) {
  device.zeroNow(word.data(), word.size());
}

Condition::~Condition() {
  std::lock_guard lock(unclaimed().mutex);
  unclaimed().byHandle.erase(handle());
}

void Condition::reset(Stream &stream) const {
  if (initial)
    stream.replay(FillCommand{word.data(), *initial, sizeof(uint32_t), {word.size()}});
}

uint32_t Condition::read(Stream &own) const {
  settle(own);
  uint32_t value;
  owner.copyNow(&value, word.data(), sizeof value);
  return value;
}

Bodies::Bodies(size_t count) {
  while (handles.size() < count) {
    Graph &body = Graph::create();
    body.borrowed = true;
    handles.push_back(body.handle());
  }
}

Bodies::~Bodies() {
  for (void *handle : handles)
    Graph::of(handle).destroy();
}

void Conditional::run(Stream &own, const std::function<void(size_t)> &runBody) const {
  if (kind == While)
    while (!Runtime::exiting() && condition->read(own))
      runBody(0);
  else
    runBody(kind == If ? !condition->read(own) : condition->read(own));
}

} // namespace chip::graph
