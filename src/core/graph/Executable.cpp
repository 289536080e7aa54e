#include "core/graph/Executable.h"

#include "core/ChildLaunches.h"
#include "core/Event.h"
#include "core/Steering.h"
#include "core/graph/Memory.h"

#include <algorithm>
#include <utility>

namespace chip::graph {

namespace {

std::vector<size_t> positionsOf(const std::vector<Node *> &nodes,
                                const std::unordered_map<const Node *, size_t> &positions) {
  std::vector<size_t> found;
  found.reserve(nodes.size());
  for (const Node *node : nodes)
    found.push_back(positions.at(node));
  std::ranges::sort(found);
  return found;
}

const Memory *memoryOf(const Work &work) {
  if (const auto *allocate = std::get_if<Allocate>(&work.action))
    return allocate->memory.get();
  const auto *release = std::get_if<Release>(&work.action);
  return release ? release->memory.get() : nullptr;
}

void perform(const Work &work, Stream &stream) {
  if (const auto *record = std::get_if<RecordEvent>(&work.action))
    record->event->record(stream);
  else if (const auto *wait = std::get_if<WaitForEvent>(&work.action))
    stream.wait(wait->event->marker());
  else if (const auto *allocate = std::get_if<Allocate>(&work.action))
    allocate->memory->setInUse(true);
  else if (const auto *release = std::get_if<Release>(&work.action))
    release->memory->setInUse(false);
}

/// What would hold the host, or leave the device, cannot run while the host steers.
void checkBody(const Graph &body, const Device &device) {
  for (const Node *node : body.nodes()) {
    const Work &work = node->work();
    NodeType type = work.type();
    const auto *launch = work.command<LaunchCommand>();
    bool plain = type == NodeType::Copy || type == NodeType::Fill || type == NodeType::Empty || type == NodeType::Child;
    bool here =
        work.device == &device && (launch ? !launchesKernels(*launch->function) : type == NodeType::Conditional);
    require(plain || here,
            "a conditional body takes only copies, fills, graphs, and one device's kernels that launch none");
    for (const Graph *nested : work.nestedGraphs())
      checkBody(*nested, device);
  }
}

} // namespace

struct Executable::Branching {
  Conditional conditional;
  std::vector<std::vector<Stage>> bodies;

  void run(Stream &own) const {
    conditional.run(own, [&](size_t index) {
      if (index < bodies.size())
        for (const Stage &stage : bodies[index])
          stage.commands ? stage.commands->submitTo(own) : stage.branching->run(own);
    });
  }
};

Executable::Executable(const Graph &graph, bool freesOnLaunch) : freesOnLaunch(freesOnLaunch), steps(stepsOf(graph)) {
  index(steps);
  retainResources(graph);
}

Executable::~Executable() {
  try {
    if (!lastLaunch.reached())
      lastLaunch.timeline->keepAlive(
          std::make_shared<std::pair<decltype(steps), decltype(resources)>>(std::move(steps), std::move(resources)));
  } catch (...) { // NOLINT(bugprone-empty-catch): a device that has failed uses nothing any more
  }
}

std::vector<Executable::Step> Executable::stepsOf(const Graph &graph) {
  std::vector<Step> steps;
  std::unordered_map<const Node *, size_t> positions;
  for (const Node *node : graph.sortedNodes()) {
    positions[node] = steps.size();
    Step &step = steps.emplace_back(node->id(), node->work(), positionsOf(node->dependencies(), positions));
    if (auto *child = std::get_if<RunChild>(&step.work.action))
      step.children = stepsOf(*std::exchange(child->graph, nullptr));
    if (auto *conditional = std::get_if<Conditional>(&step.work.action)) {
      for (const Graph *body : step.work.nestedGraphs()) {
        checkBody(*body, *step.work.device);
        step.children.push_back({.children = stepsOf(*body)});
      }
      conditional->bodies = nullptr;
    }
  }
  return steps;
}

void Executable::index(std::vector<Step> &siblings) {
  for (Step &step : siblings) {
    byNode[step.nodeId] = &step;
    index(step.children);
  }
}

void Executable::retainResources(const Graph &graph) {
  for (const auto &[object, count] : graph.userObjects)
    resources.insert(object);
  for (const auto &condition : graph.conditions)
    if (resources.insert(condition).second)
      conditions.push_back(condition.get());
  for (const Node *node : graph.nodes())
    for (const Graph *nested : node->work().nestedGraphs())
      retainResources(*nested);
}

Executable::Step &Executable::stepOf(const Node &node) {
  auto found = byNode.find(node.id());
  require(found != byNode.end(), "the executable was not made from this node");
  return *found->second;
}

std::optional<Mismatch> Executable::compare(const std::vector<Step> &steps, const Graph &graph) {
  if (graph.nodes().size() != steps.size())
    return Mismatch{Mismatch::Topology};
  std::unordered_map<const Node *, size_t> positions;
  for (const Node *node : graph.sortedNodes()) {
    size_t position = positions.size();
    positions[node] = position;
    const Step &step = steps[position];
    if (positionsOf(node->dependencies(), positions) != step.dependencies)
      return Mismatch{Mismatch::Topology, node};
    if (node->work().type() != step.work.type())
      return Mismatch{Mismatch::Type, node};
    if (node->work().ends != step.work.ends)
      return Mismatch{Mismatch::Parameters, node};
    if (step.work.type() == NodeType::Kernel && node->work().device != step.work.device)
      return Mismatch{Mismatch::Function, node};
    if (memoryOf(node->work()) != memoryOf(step.work) || step.work.type() == NodeType::Conditional)
      return Mismatch{Mismatch::Unsupported, node};
    if (const auto *child = std::get_if<RunChild>(&node->work().action))
      if (auto mismatch = compare(step.children, *child->graph))
        return mismatch;
  }
  return std::nullopt;
}

void Executable::adopt(std::vector<Step> &siblings, const Graph &graph) {
  auto step = siblings.begin();
  for (const Node *node : graph.sortedNodes()) {
    if (const auto *child = std::get_if<RunChild>(&node->work().action))
      adopt(step->children, *child->graph);
    else
      step->work = node->work();
    ++step;
  }
}

std::optional<Mismatch> Executable::update(const Graph &graph) {
  std::lock_guard lock(mutex);
  if (auto mismatch = compare(steps, graph))
    return mismatch;
  stages.reset();
  adopt(steps, graph);
  retainResources(graph);
  return std::nullopt;
}

void Executable::setWork(const Node &node, Work work) {
  std::lock_guard lock(mutex);
  Step &step = stepOf(node);
  work.inheritFrom(step.work);
  require(work.ends == step.work.ends, "a copy must stay between the same devices");
  stages.reset();
  if (const auto *child = std::get_if<RunChild>(&work.action)) {
    require(!compare(step.children, *child->graph), "the child graph has another shape");
    adopt(step.children, *child->graph);
    retainResources(*child->graph);
  } else {
    step.work = std::move(work);
  }
}

static void checkSwitchable(const Node &node) {
  NodeType type = node.work().type();
  require(type == NodeType::Kernel || type == NodeType::Copy || type == NodeType::Fill,
          "only kernels, copies and fills can be disabled");
}

void Executable::setEnabled(const Node &node, bool enabled) {
  checkSwitchable(node);
  std::lock_guard lock(mutex);
  stepOf(node).enabled = enabled;
  stages.reset();
}

bool Executable::isEnabled(const Node &node) {
  checkSwitchable(node);
  std::lock_guard lock(mutex);
  return stepOf(node).enabled;
}

void Executable::flatten(const std::vector<Step> &steps, std::vector<const Step *> &flat) {
  for (const Step &step : steps) {
    NodeType type = step.work.type();
    if (type == NodeType::Child)
      flatten(step.children, flat);
    else if (step.enabled && type != NodeType::Empty)
      flat.push_back(&step);
  }
}

std::vector<Executable::Stage> Executable::plan(const std::vector<Step> &steps) {
  std::vector<const Step *> flat;
  flatten(steps, flat);
  std::vector<Stage> planned;
  for (auto next = flat.begin(); next != flat.end();) {
    if (const auto *conditional = std::get_if<Conditional>(&(*next)->work.action)) {
      auto branching = std::make_shared<Branching>(*conditional);
      for (const Step &body : (*next)->children)
        branching->bodies.push_back(plan(body.children));
      planned.emplace_back((*next++)->work.device, nullptr, nullptr, std::move(branching));
      continue;
    }
    // Only kernels and events are tied to their devices, so the others run wherever the stream then is.
    Device *device = nullptr;
    std::vector<Command> commands;
    for (; next != flat.end() && std::holds_alternative<Command>((*next)->work.action); ++next) {
      if ((*next)->work.command<LaunchCommand>()) {
        if (device && device != (*next)->work.device)
          break;
        device = (*next)->work.device;
      }
      commands.push_back(std::get<Command>((*next)->work.action));
    }
    if (commands.empty()) {
      const auto *record = std::get_if<RecordEvent>(&(*next)->work.action);
      planned.emplace_back(record ? &record->event->device() : nullptr, nullptr, &(*next++)->work);
    } else {
      planned.emplace_back(device, std::make_unique<CommandList>(std::move(commands)), nullptr);
    }
  }
  return planned;
}

void Executable::prepare() {
  std::lock_guard lock(mutex);
  if (!stages)
    stages = plan(steps);
}

void Executable::checkMemory() const {
  for (const Stage &stage : *stages)
    if (const auto *allocate = stage.action ? std::get_if<Allocate>(&stage.action->action) : nullptr)
      require(freesOnLaunch || !allocate->memory->inUse(), "memory from the graph's last launch has not been freed");
}

Stream &Executable::streamOn(Device &device, Stream &launching) {
  if (&device == &launching.device())
    return launching;
  auto &stream = otherDevices[&device];
  if (!stream)
    stream = Stream::create(device, Stream::Kind::NonBlocking);
  return *stream;
}

void Executable::launch(Stream &stream) {
  if (auto capture = stream.capture()) {
    capture->invalidate();
    fail(Status::StreamCaptureUnsupported, "a graph's launch cannot be captured");
  }
  std::lock_guard lock(mutex);
  if (!stages)
    stages = plan(steps);
  checkMemory();
  if (lastLaunch.timeline != &stream.timeline())
    stream.wait(lastLaunch);

  Stream *current = &stream;
  auto moveTo = [&](Stream &next) {
    if (&next != current)
      next.wait(std::exchange(current, &next)->mark());
  };
  for (const Condition *condition : conditions)
    condition->reset(stream);
  for (Stage &stage : *stages) {
    if (stage.device)
      moveTo(streamOn(*stage.device, stream));
    if (stage.commands)
      stage.commands->submitTo(*current);
    else if (stage.branching)
      steer(*current, [branching = stage.branching](Stream &own) { branching->run(own); });
    else
      perform(*stage.action, *current);
  }
  moveTo(stream);
  lastLaunch = stream.mark();
}

} // namespace chip::graph
