#include "runtime_shim/streams/graph.h"

#include "runtime_shim/base/handles.h"
#include "runtime_shim/memory/synchronize.h"
#include "support/never_destroyed.h"

#include <algorithm>
#include <map>

namespace cuport::runtime {
namespace {

struct Graphs {
  // These handles own nothing. A graph is held by the program, by a node or by a capture.
  Handles<cudaGraph_t, Graph, cudaErrorInvalidValue> handles;
  Handles<cudaGraphNode_t, Node, cudaErrorInvalidValue> nodes;
  std::map<cudaGraph_t, std::shared_ptr<Graph>> held;
  std::map<cudaGraphConditionalHandle, std::weak_ptr<const Condition>> conditions;
};

Graphs& graphs() { return support::never_destroyed<Graphs>(); }

template <class Test> bool any_operation(const Graph& graph, const Test& test) {
  return std::ranges::any_of(graph.nodes(), [&](const auto& node) {
    return test(node->operation) ||
           std::ranges::any_of(node->operation.bodies,
                               [&](const auto& body) { return any_operation(*body, test); });
  });
}

} // namespace

Operation Operation::of(std::shared_ptr<const Command> command, Device& device) {
  const std::optional<cudaGraphNodeParams> parameters = command->as_node();
  if (!parameters) throw Error(cudaErrorStreamCaptureUnsupported);
  return {*parameters, std::move(command), &device};
}

std::shared_ptr<Graph> Graph::make() {
  auto graph = std::make_shared<Graph>();
  graph->handle_ = graphs().handles.add({std::shared_ptr<Graph>(), graph.get()});
  return graph;
}

Graph::~Graph() {
  graphs().handles.erase(handle_);
  for (const auto& node : nodes_) graphs().nodes.erase(node->handle);
}

Node& Graph::add(Operation operation, std::span<const cudaGraphNode_t> dependencies) {
  const auto node = std::make_shared<Node>(Node{*this, std::move(operation)});
  for (const cudaGraphNode_t handle : dependencies) node->dependencies.push_back(&own_node(handle));
  std::vector<Node*> sorted = node->dependencies;
  std::ranges::sort(sorted);
  require(std::ranges::adjacent_find(sorted) == sorted.end());
  node->handle = graphs().nodes.add(node);
  return *nodes_.emplace_back(node);
}

void Graph::remove(const Node& node) {
  for (const auto& other : nodes_) std::erase(other->dependencies, &node);
  graphs().nodes.erase(node.handle);
  std::erase_if(nodes_, [&](const auto& each) { return each.get() == &node; });
}

Node& Graph::own_node(cudaGraphNode_t handle) const {
  Node& node = *find_node(handle);
  require(&node.graph == this);
  return node;
}

std::shared_ptr<Graph> Graph::clone() const {
  const std::shared_ptr<Graph> clone = make();
  clone->conditions = conditions;
  std::map<const Node*, Node*> copies;
  for (const auto& node : nodes_) {
    Operation operation = node->operation;
    for (std::shared_ptr<Graph>& body : operation.bodies) body = body->clone();
    (copies[node.get()] = &clone->add(std::move(operation), {}))->original = node->handle;
  }
  for (const auto& [node, copy] : copies)
    for (const Node* dependency : node->dependencies)
      copy->dependencies.push_back(copies.at(dependency));
  return clone;
}

bool Graph::has(cudaGraphNodeType type) const {
  return any_operation(*this, [&](const Operation& each) { return each.parameters.type == type; });
}

bool Graph::uses(const Device& device) const {
  return any_operation(*this, [&](const Operation& each) { return each.device == &device; }) ||
         std::ranges::any_of(conditions,
                             [&](const auto& each) { return &each->value->device == &device; });
}

std::shared_ptr<Graph> find_graph(cudaGraph_t handle) {
  return graphs().handles.at(handle)->shared_from_this();
}

std::shared_ptr<Node> find_node(cudaGraphNode_t handle) { return graphs().nodes.at(handle); }

cudaGraph_t hand_out(std::shared_ptr<Graph> graph) {
  const cudaGraph_t handle = graph->handle();
  graphs().held.emplace(handle, std::move(graph));
  return handle;
}

void destroy_graph(cudaGraph_t handle) { require(graphs().held.erase(handle) != 0); }

void invalidate_graphs(const Device& device) {
  std::erase_if(graphs().held, [&](const auto& entry) { return entry.second->uses(device); });
}

cudaGraphConditionalHandle add_condition(Graph& graph, Device& device,
                                         std::optional<unsigned> initial) {
  const AllocationPointer value = allocate_making_room(device, sizeof(unsigned));
  value->is_variable = true; // So that the program cannot free it.
  const auto handle = reinterpret_cast<cudaGraphConditionalHandle>(value->start);
  const std::shared_ptr<const Condition> condition(new Condition{value, initial},
                                                   [handle](const Condition* ended) {
                                                     graphs().conditions.erase(handle);
                                                     forget(*ended->value);
                                                     delete ended;
                                                   });
  graphs().conditions[handle] = graph.conditions.emplace_back(condition);
  return handle;
}

std::shared_ptr<const Condition> find_condition(cudaGraphConditionalHandle handle) {
  const auto found = graphs().conditions.find(handle);
  require(found != graphs().conditions.end());
  return found->second.lock();
}

} // namespace cuport::runtime
