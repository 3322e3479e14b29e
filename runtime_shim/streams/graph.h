// A graph as a program builds it: stored commands, and the order between them.
//
// A node holds the very command that a direct call would have run. Graphs and nodes have handles
// for as long as they live, and a stale handle is cudaErrorInvalidValue.
#pragma once

#include "runtime_shim/commands/command.h"
#include "runtime_shim/memory/allocation.h"

#include <span>

namespace cuport::runtime {

class Graph;

// The value that decides a conditional node. Kernels set it.
struct Condition {
  AllocationPointer value;
  std::optional<unsigned> initial; // What each launch of the graph sets it to.
};

// What a node does.
struct Operation {
  // Throws cudaErrorStreamCaptureUnsupported if a graph cannot hold the command.
  static Operation of(std::shared_ptr<const Command> command, Device& device);

  cudaGraphNodeParams parameters{.type = cudaGraphNodeTypeEmpty};
  std::shared_ptr<const Command> command; // None if it is empty, or has bodies.
  Device* device = nullptr;
  std::vector<std::shared_ptr<Graph>> bodies; // A child graph, or those of a conditional node.
  std::shared_ptr<const Condition> condition;
};

struct Node {
  Graph& graph;
  Operation operation;
  std::vector<Node*> dependencies;
  cudaGraphNode_t handle = nullptr;
  cudaGraphNode_t original = nullptr; // Of which it is a clone.

  // What queries point to.
  std::vector<std::vector<std::byte>> shown_arguments;
  std::vector<void*> shown_addresses;
  std::vector<cudaGraph_t> shown_bodies;
};

class Graph : public std::enable_shared_from_this<Graph> {
public:
  static std::shared_ptr<Graph> make();
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph();

  cudaGraph_t handle() const { return handle_; }
  const std::vector<std::shared_ptr<Node>>& nodes() const { return nodes_; } // As they were added.

  Node& add(Operation operation, std::span<const cudaGraphNode_t> dependencies);
  void remove(const Node& node);
  Node& own_node(cudaGraphNode_t handle) const; // Throws if it is another graph's.

  std::shared_ptr<Graph> clone() const;
  bool has(cudaGraphNodeType type) const; // Its bodies count too.
  bool uses(const Device& device) const;

  std::vector<std::shared_ptr<const Condition>> conditions;

private:
  cudaGraph_t handle_ = nullptr;
  std::vector<std::shared_ptr<Node>> nodes_;
};

std::shared_ptr<Graph> find_graph(cudaGraph_t handle);
std::shared_ptr<Node> find_node(cudaGraphNode_t handle);

// The program holds the graph from the first of these to the second.
cudaGraph_t hand_out(std::shared_ptr<Graph> graph);
void destroy_graph(cudaGraph_t handle);
void invalidate_graphs(const Device& device);

// The handle is the address of the value.
cudaGraphConditionalHandle add_condition(Graph& graph, Device& device,
                                         std::optional<unsigned> initial);
std::shared_ptr<const Condition> find_condition(cudaGraphConditionalHandle handle);

} // namespace cuport::runtime
