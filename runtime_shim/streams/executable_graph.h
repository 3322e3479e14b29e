// A graph as it was when it was instantiated, with its nodes in an order in which they may run.
//
// A launch runs them one after another in its stream. That keeps every dependency, and costs no
// event between queues, but independent branches do not overlap.
#pragma once

#include "runtime_shim/streams/graph.h"

namespace cuport::runtime {

// A graph's nodes, and those of its bodies.
struct Schedule {
  struct Step {
    cudaGraphNode_t node;
    Operation operation; // Without its bodies.
    std::vector<Schedule> bodies;
    std::vector<std::size_t> dependencies;
    bool is_enabled = true;
  };

  explicit Schedule(const Graph& graph); // Throws if the graph has a cycle.

  std::vector<Step> steps;        // As the nodes were added.
  std::vector<std::size_t> order; // Of their runs.
  std::vector<std::shared_ptr<const Condition>> conditions;
};

class ExecutableGraph {
public:
  ExecutableGraph(const Graph& graph, unsigned long long flags);

  unsigned long long flags() const { return flags_; }
  bool uses(const Device& device) const;

  // An earlier launch has allocated what the program must free before the next.
  bool holds_memory() const;

  // These may give the lock up.
  void build_kernels() const;
  void launch(Queue& queue);

  // The rest change only later launches.
  cudaGraphExecUpdateResultInfo update(const Graph& graph);
  void replace(cudaGraphNode_t node, Operation operation);
  void set_enabled(cudaGraphNode_t node, bool is_enabled);
  bool is_enabled(cudaGraphNode_t node) const;

private:
  Schedule& changeable_schedule();

  std::shared_ptr<Schedule> schedule_; // A launch holds it, so a change may have to copy it.
  unsigned long long flags_;
  bool owns_memory_;
  std::weak_ptr<Queue> last_queue_;
};

cudaGraphExec_t add_executable(std::shared_ptr<ExecutableGraph> executable);
std::shared_ptr<ExecutableGraph> find_executable(cudaGraphExec_t handle);
void destroy_executable(cudaGraphExec_t handle);
void invalidate_executables(const Device& device);

} // namespace cuport::runtime
