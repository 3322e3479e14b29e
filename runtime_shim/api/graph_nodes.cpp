// Adds, reads and changes what nodes do. Every typed call goes through cudaGraphNodeParams.
#include "runtime_shim/api/entry.h"
#include "runtime_shim/commands/launch.h"
#include "runtime_shim/kernels/variables.h"
#include "runtime_shim/streams/executable_graph.h"
#include "runtime_shim/streams/operations.h"

using namespace cuport::api;
using namespace cuport::runtime;

namespace {

using Parameters = cudaGraphNodeParams;

Parameters of(const cudaKernelNodeParams* launch) {
  return {.type = cudaGraphNodeTypeKernel, .kernel = deref(launch)};
}
Parameters of(const cudaMemcpy3DParms* copy) {
  return {.type = cudaGraphNodeTypeMemcpy, .memcpy = {0, deref(copy)}};
}
Parameters of(const cudaMemsetParams* fill) {
  return {.type = cudaGraphNodeTypeMemset, .memset = deref(fill)};
}
Parameters of(const cudaHostNodeParams* call) {
  return {.type = cudaGraphNodeTypeHost, .host = deref(call)};
}
Parameters of(cudaGraph_t child) { return {.type = cudaGraphNodeTypeGraph, .graph = {child}}; }
Parameters record_of(cudaEvent_t event) {
  return {.type = cudaGraphNodeTypeEventRecord, .eventRecord = {event}};
}
Parameters wait_of(cudaEvent_t event) {
  return {.type = cudaGraphNodeTypeWaitEvent, .eventWait = {event}};
}
Parameters copy_of(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  const cudaMemcpy3DParms copy{.srcPtr = {const_cast<void*>(from), size, size, 1},
                               .dstPtr = {to, size, size, 1},
                               .extent = {size, 1, 1},
                               .kind = kind};
  return of(&copy);
}

Node& add(CUPORT_NEW_NODE, const Parameters& parameters) {
  require(node && (dependencies || count == 0));
  const auto found = find_graph(graph);
  Node& added = found->add(operation_of(parameters), {dependencies, count});
  *node = added.handle;
  return added;
}

// Other nodes hold the addresses and the graphs that these have given out.
Operation replacement(const Parameters& parameters) {
  require(parameters.type < cudaGraphNodeTypeMemAlloc, cudaErrorNotSupported);
  return operation_of(parameters);
}

void set(cudaGraphNode_t node, const Parameters& parameters) {
  const std::shared_ptr<Node> found = find_node(node);
  require(found->operation.parameters.type == parameters.type);
  found->operation = replacement(parameters);
}

void set(CUPORT_EXEC_NODE, const Parameters& parameters) {
  find_executable(executable)->replace(node, replacement(parameters));
}

Parameters get(cudaGraphNode_t node, cudaGraphNodeType type) {
  const std::shared_ptr<Node> found = find_node(node);
  require(found->operation.parameters.type == type);
  return shown_parameters(*found);
}

} // namespace

// The three calls that give a kind of node its parameters.
#define NODE_CALLS(Add, Set, declarations, parameters)                                             \
  cudaError_t cudaGraphAdd##Add(CUPORT_NEW_NODE, EXPAND declarations) {                            \
    return guarded([&] { add(node, graph, dependencies, count, parameters); });                    \
  }                                                                                                \
  cudaError_t cudaGraph##Set(cudaGraphNode_t node, EXPAND declarations) {                          \
    return guarded([&] { set(node, parameters); });                                                \
  }                                                                                                \
  cudaError_t cudaGraphExec##Set(CUPORT_EXEC_NODE, EXPAND declarations) {                          \
    return guarded([&] { set(executable, node, parameters); });                                    \
  }
#define EXPAND(...) __VA_ARGS__

NODE_CALLS(KernelNode, KernelNodeSetParams, (const cudaKernelNodeParams* parameters),
           of(parameters))
NODE_CALLS(MemcpyNode, MemcpyNodeSetParams, (const cudaMemcpy3DParms* parameters), of(parameters))
NODE_CALLS(MemsetNode, MemsetNodeSetParams, (const cudaMemsetParams* parameters), of(parameters))
NODE_CALLS(HostNode, HostNodeSetParams, (const cudaHostNodeParams* parameters), of(parameters))
NODE_CALLS(EventRecordNode, EventRecordNodeSetEvent, (cudaEvent_t event), record_of(event))
NODE_CALLS(EventWaitNode, EventWaitNodeSetEvent, (cudaEvent_t event), wait_of(event))
NODE_CALLS(MemcpyNode1D, MemcpyNodeSetParams1D,
           (void* to, const void* from, size_t size, cudaMemcpyKind kind),
           copy_of(to, from, size, kind))

cudaError_t cudaGraphAddNode(CUPORT_NEW_NODE, cudaGraphNodeParams* parameters) {
  return guarded([&] {
    Node& added = add(node, graph, dependencies, count, deref(parameters));
    if (parameters->type == cudaGraphNodeTypeMemAlloc)
      parameters->alloc.dptr = shown_parameters(added).alloc.dptr;
    if (parameters->type == cudaGraphNodeTypeConditional) *parameters = shown_parameters(added);
  });
}

cudaError_t cudaGraphAddEmptyNode(CUPORT_NEW_NODE) {
  return guarded([&] { add(node, graph, dependencies, count, {cudaGraphNodeTypeEmpty}); });
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(CUPORT_NEW_NODE, const void* symbol, const void* from,
                                           size_t size, size_t offset, cudaMemcpyKind kind) {
  return guarded([&] {
    void* const to = in_symbol(symbol, offset, size, kind, cudaMemcpyHostToDevice);
    add(node, graph, dependencies, count, copy_of(to, from, size, kind));
  });
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(CUPORT_NEW_NODE, void* to, const void* symbol,
                                             size_t size, size_t offset, cudaMemcpyKind kind) {
  return guarded([&] {
    const void* const from = in_symbol(symbol, offset, size, kind, cudaMemcpyDeviceToHost);
    add(node, graph, dependencies, count, copy_of(to, from, size, kind));
  });
}

cudaError_t cudaGraphAddChildGraphNode(CUPORT_NEW_NODE, cudaGraph_t child) {
  return guarded([&] { add(node, graph, dependencies, count, of(child)); });
}

cudaError_t cudaGraphAddMemAllocNode(CUPORT_NEW_NODE, cudaMemAllocNodeParams* parameters) {
  return guarded([&] {
    const Parameters wanted{.type = cudaGraphNodeTypeMemAlloc, .alloc = deref(parameters)};
    parameters->dptr = shown_parameters(add(node, graph, dependencies, count, wanted)).alloc.dptr;
  });
}

cudaError_t cudaGraphAddMemFreeNode(CUPORT_NEW_NODE, void* pointer) {
  return guarded([&] {
    add(node, graph, dependencies, count, {.type = cudaGraphNodeTypeMemFree, .free = {pointer}});
  });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return guarded([&] { set(node, deref(parameters)); });
}

cudaError_t cudaGraphExecNodeSetParams(CUPORT_EXEC_NODE, cudaGraphNodeParams* parameters) {
  return guarded([&] { set(executable, node, deref(parameters)); });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(CUPORT_EXEC_NODE, cudaGraph_t child) {
  return guarded([&] { set(executable, node, of(child)); });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue* value) {
  return guarded([&] {
    const auto* launch = dynamic_cast<const Launch*>(find_node(node)->operation.command.get());
    if (!launch) throw Error(cudaErrorInvalidValue);
    launch->check_attribute({attribute, deref(value)});
  });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return guarded([&] { deref(parameters) = get(node, cudaGraphNodeTypeKernel).kernel; });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return guarded([&] { deref(parameters) = get(node, cudaGraphNodeTypeMemcpy).memcpy.copyParams; });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return guarded([&] { deref(parameters) = get(node, cudaGraphNodeTypeMemset).memset; });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return guarded([&] { deref(parameters) = get(node, cudaGraphNodeTypeHost).host; });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return guarded([&] { deref(child) = get(node, cudaGraphNodeTypeGraph).graph.graph; });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return guarded([&] { deref(event) = get(node, cudaGraphNodeTypeEventRecord).eventRecord.event; });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return guarded([&] { deref(event) = get(node, cudaGraphNodeTypeWaitEvent).eventWait.event; });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           cudaMemAllocNodeParams* parameters) {
  return guarded([&] { deref(parameters) = get(node, cudaGraphNodeTypeMemAlloc).alloc; });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  return guarded(
      [&] { deref(static_cast<void**>(pointer)) = get(node, cudaGraphNodeTypeMemFree).free.dptr; });
}
