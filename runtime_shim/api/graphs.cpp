// Graphs and their edges. What nodes do is in graph_nodes.cpp.
#include "runtime_shim/api/entry.h"
#include "runtime_shim/memory/pool.h"
#include "runtime_shim/streams/executable_graph.h"

#include <algorithm>
#include <fstream>

using namespace cuport::api;
using namespace cuport::runtime;

namespace {

using NodeList = std::vector<cudaGraphNode_t>;

// With no array, the program asks how long it must be.
void give(const NodeList& found, cudaGraphNode_t* nodes, size_t* count) {
  const size_t room = std::exchange(deref(count), found.size());
  if (!nodes) return;
  *count = std::min(room, found.size());
  std::fill(std::copy_n(found.begin(), *count, nodes), nodes + room, nullptr);
}

template <class Test> NodeList nodes_where(const Graph& graph, const Test& test) {
  NodeList found;
  for (const auto& node : graph.nodes())
    if (test(*node)) found.push_back(node->handle);
  return found;
}

// Changes nothing unless all the edges can be added, or all removed.
void change_edges(const Graph& graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                  size_t count, bool adds) {
  require(count == 0 || (from && to));
  std::map<Node*, std::vector<Node*>> changed;
  for (size_t index = 0; index < count; ++index) {
    Node &source = graph.own_node(from[index]), &target = graph.own_node(to[index]);
    std::vector<Node*>& awaited = changed.try_emplace(&target, target.dependencies).first->second;
    require(&source != &target && (std::erase(awaited, &source) == 0) == adds);
    if (adds) awaited.push_back(&source);
  }
  for (auto& [node, awaited] : changed) node->dependencies = std::move(awaited);
}

void write_dot(const Graph& graph, std::ostream& out) {
  constexpr const char* kNames[cudaGraphNodeTypeCount] = {
      "KERNEL",       "MEMCPY", "MEMSET", "HOST",      "GRAPH",    "EMPTY", "EVENT_WAIT",
      "EVENT_RECORD", "",       "",       "MEM_ALLOC", "MEM_FREE", "",      "CONDITIONAL"};
  out << "subgraph cluster_" << graph.handle() << " {\n";
  for (const auto& node : graph.nodes()) {
    out << "  node_" << node->handle << " [label=\"" << kNames[node->operation.parameters.type]
        << "\"];\n";
    for (const Node* dependency : node->dependencies)
      out << "  node_" << dependency->handle << " -> node_" << node->handle << ";\n";
    for (const auto& body : node->operation.bodies) write_dot(*body, out);
  }
  out << "}\n";
}

std::uint64_t& graph_bytes(int device, cudaGraphMemAttributeType attribute) {
  require(static_cast<unsigned>(attribute) <= cudaGraphMemAttrReservedMemHigh);
  DevicePools& pools = device_at(device).state<DevicePools>();
  Gauge& gauge = attribute <= cudaGraphMemAttrUsedMemHigh ? pools.graph_used : pools.graph_reserved;
  return attribute % 2 ? gauge.highest : gauge.current;
}

} // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return guarded([&] {
    require(graph && flags == 0);
    *graph = hand_out(Graph::make());
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
  return guarded([&] {
    const auto graph = find_graph(original);
    require(clone != nullptr);
    require(!graph->has(cudaGraphNodeTypeMemAlloc) && !graph->has(cudaGraphNodeTypeMemFree) &&
                !graph->has(cudaGraphNodeTypeConditional),
            cudaErrorNotSupported);
    *clone = hand_out(graph->clone());
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return guarded([&] { destroy_graph(graph); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return guarded([&] {
    give(nodes_where(*find_graph(graph), [](const Node&) { return true; }), nodes, count);
  });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  const auto is_root = [](const Node& node) { return node.dependencies.empty(); };
  return guarded([&] { give(nodes_where(*find_graph(graph), is_root), nodes, count); });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              size_t* count) {
  return guarded([&] {
    require(!from == !to);
    NodeList sources, targets;
    for (const auto found = find_graph(graph); const auto& node : found->nodes()) {
      for (const Node* dependency : node->dependencies) sources.push_back(dependency->handle);
      targets.resize(sources.size(), node->handle);
    }
    size_t room = deref(count);
    give(sources, from, &room);
    give(targets, to, count);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return guarded([&] { change_edges(*find_graph(graph), from, to, count, true); });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, size_t count) {
  return guarded([&] { change_edges(*find_graph(graph), from, to, count, false); });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return guarded([&] {
    const auto found = find_graph(graph);
    std::ofstream out(&deref(path));
    write_dot(*found, out << "digraph dot {\n");
    require(static_cast<bool>(out << "}\n" << std::flush), cudaErrorOperatingSystem);
  });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned initial, unsigned flags) {
  return guarded([&] {
    require(handle && flags <= cudaGraphCondAssignDefault);
    *handle = add_condition(*find_graph(graph), current_device(),
                            flags ? std::optional(initial) : std::nullopt);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return guarded([&] { deref(type) = find_node(node)->operation.parameters.type; });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         size_t* count) {
  return guarded([&] {
    NodeList found;
    for (const Node* dependency : find_node(node)->dependencies)
      found.push_back(dependency->handle);
    give(found, nodes, count);
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           size_t* count) {
  return guarded([&] {
    const Node* const source = find_node(node).get();
    const auto follows = [&](const Node& each) {
      return std::ranges::count(each.dependencies, source) != 0;
    };
    give(nodes_where(source->graph, follows), nodes, count);
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return guarded([&] {
    const NodeList copies = nodes_where(
        *find_graph(clone), [&](const Node& each) { return each.original == original; });
    require(original && !copies.empty());
    deref(found) = copies.front();
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return guarded([&] {
    const std::shared_ptr<Node> found = find_node(node);
    found->graph.remove(*found);
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return guarded([&] {
    require(executable && flags < 2ULL * cudaGraphInstantiateFlagUseNodePriority);
    const auto made = std::make_shared<ExecutableGraph>(*find_graph(graph), flags);
    made->build_kernels();
    *executable = add_executable(made);
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return cudaGraphInstantiateWithFlags(executable, graph, flags);
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return guarded([&] { deref(flags) = find_executable(executable)->flags(); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return guarded([&] { destroy_executable(executable); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* result) {
  return guarded([&] {
    deref(result) = {cudaGraphExecUpdateError};
    *result = find_executable(executable)->update(*find_graph(graph));
    require(result->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
  });
}

cudaError_t cudaGraphNodeSetEnabled(CUPORT_EXEC_NODE, unsigned is_enabled) {
  return guarded([&] { find_executable(executable)->set_enabled(node, is_enabled != 0); });
}

cudaError_t cudaGraphNodeGetEnabled(CUPORT_EXEC_NODE, unsigned* is_enabled) {
  return guarded([&] { deref(is_enabled) = find_executable(executable)->is_enabled(node); });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return guarded(
      [&] { deref(static_cast<std::uint64_t*>(value)) = graph_bytes(device, attribute); });
}

// Only a highest value can be set, and only back to zero.
cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return guarded([&] {
    require(attribute % 2 == 1 && deref(static_cast<std::uint64_t*>(value)) == 0);
    graph_bytes(device, attribute) = 0;
  });
}

// A node's memory goes with the node, so there is never any to spare.
cudaError_t cudaDeviceGraphMemTrim(int device) {
  return guarded([&] { capabilities_of(device); });
}
