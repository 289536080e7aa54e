// An instantiated graph. Its nodes run one after another, in an order that respects every dependency.
#pragma once

#include "core/CommandList.h"
#include "core/Stream.h"
#include "core/graph/Graph.h"

#include <unordered_map>

namespace chip::graph {

/// Why a graph cannot update an executable.
struct Mismatch {
  /// The numbers are the API's.
  enum Reason { Topology = 2, Type = 3, Parameters = 5, Unsupported = 6, Function = 7 } reason;
  const Node *node = nullptr;
};

/// Thread-safe, and independent of the graph that it was made from.
class Executable {
public:
  /// With `freesOnLaunch`, a launch first frees what the one before it allocated and the program has not freed.
  Executable(const Graph &graph, bool freesOnLaunch);
  Executable(const Executable &) = delete;
  ~Executable();

  /// Does now what the next launch would otherwise do first.
  void prepare();
  /// Runs after this executable's earlier launches, whatever their streams.
  void launch(Stream &stream);

  /// These take a node of the original graph, and affect later launches only.
  void setWork(const Node &node, Work work);
  void setEnabled(const Node &node, bool enabled);
  bool isEnabled(const Node &node);
  /// Takes the parameters of a graph of the same shape, or changes nothing.
  std::optional<Mismatch> update(const Graph &graph);

  /// As given to the API.
  unsigned long long flags = 0;

private:
  struct Step {
    uint64_t nodeId;
    Work work;
    /// Positions among its siblings, sorted.
    std::vector<size_t> dependencies;
    /// For a conditional node, one step for each body.
    std::vector<Step> children;
    bool enabled = true;
  };
  struct Branching;
  /// Commands for one device that are submitted together, or else one action of another kind.
  struct Stage {
    Device *device;
    std::unique_ptr<CommandList> commands;
    const Work *action;
    std::shared_ptr<const Branching> branching;
  };

  static std::vector<Step> stepsOf(const Graph &graph);
  static std::optional<Mismatch> compare(const std::vector<Step> &steps, const Graph &graph);
  static void flatten(const std::vector<Step> &steps, std::vector<const Step *> &flat);
  static std::vector<Stage> plan(const std::vector<Step> &steps);
  void adopt(std::vector<Step> &steps, const Graph &graph);
  void retainResources(const Graph &graph);
  void index(std::vector<Step> &steps);
  Step &stepOf(const Node &node);
  void checkMemory() const;
  Stream &streamOn(Device &device, Stream &launching);

  std::mutex mutex;
  bool freesOnLaunch;
  std::vector<Step> steps;
  std::unordered_map<uint64_t, Step *> byNode;
  /// Empty until a launch needs it, and again after each change.
  std::optional<std::vector<Stage>> stages;
  std::map<Device *, std::shared_ptr<Stream>> otherDevices;
  Marker lastLaunch;
  std::vector<const Condition *> conditions;
  /// What queued launches may still use.
  std::set<std::shared_ptr<const void>> resources;
};

} // namespace chip::graph
