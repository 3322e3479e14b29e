// The forms that CUDA 11 and CUDA 13 give to the calls of graphs, and those that take symbols.
#pragma once

extern "C++" {

// CUDA 11

inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                        cudaGraphNode_t* error_node, char* log, size_t log_size) {
  if (error_node) *error_node = 0;
  if (log && log_size) *log = 0;
  return ::cudaGraphInstantiateWithFlags(executable, graph, 0);
}

inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                       cudaGraphNode_t* error_node,
                                       cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
  const cudaError_t error = ::cudaGraphExecUpdate(executable, graph, &info);
  if (error_node) *error_node = info.errorNode;
  if (result) *result = info.result;
  return error;
}

// CUDA 13, where edges have data

inline cudaError_t __cuportWithPlainEdges(cudaError_t error, cudaGraphEdgeData* edges,
                                          const size_t* count) {
  for (size_t i = 0; !error && edges && i < *count; ++i) edges[i] = cudaGraphEdgeData();
  return error;
}

inline cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* dependencies, const cudaGraphEdgeData*,
                                    size_t count, cudaGraphNodeParams* parameters) {
  return ::cudaGraphAddNode(node, graph, dependencies, count, parameters);
}
inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                            const cudaGraphNode_t* to, const cudaGraphEdgeData*,
                                            size_t count) {
  return ::cudaGraphAddDependencies(graph, from, to, count);
}
inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                               const cudaGraphNode_t* to, const cudaGraphEdgeData*,
                                               size_t count) {
  return ::cudaGraphRemoveDependencies(graph, from, to, count);
}
inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                     cudaGraphEdgeData* edges, size_t* count) {
  return __cuportWithPlainEdges(::cudaGraphGetEdges(graph, from, to, count), edges, count);
}
inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                cudaGraphEdgeData* edges, size_t* count) {
  return __cuportWithPlainEdges(::cudaGraphNodeGetDependencies(node, nodes, count), edges, count);
}
inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                  cudaGraphEdgeData* edges, size_t* count) {
  return __cuportWithPlainEdges(::cudaGraphNodeGetDependentNodes(node, nodes, count), edges, count);
}
static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                                   cudaStreamCaptureStatus* status,
                                                   unsigned long long* id, cudaGraph_t* graph,
                                                   const cudaGraphNode_t** dependencies,
                                                   const cudaGraphEdgeData** edges, size_t* count) {
  if (edges) *edges = 0;
  return ::cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies, count);
}
static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                              cudaGraphNode_t* dependencies,
                                                              const cudaGraphEdgeData*,
                                                              size_t count, unsigned flags) {
  return ::cudaStreamUpdateCaptureDependencies(stream, dependencies, count, flags);
}

// Symbols

template <class T>
cudaError_t cudaGraphAddMemcpyNodeToSymbol(CUPORT_NEW_NODE, const T& symbol, const void* from,
                                           size_t size, size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeToSymbol(node, graph, dependencies, count,
                                          (const void*)__builtin_addressof(symbol), from, size,
                                          offset, kind);
}
template <class T>
cudaError_t cudaGraphAddMemcpyNodeFromSymbol(CUPORT_NEW_NODE, void* to, const T& symbol,
                                             size_t size, size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, count, to,
                                            (const void*)__builtin_addressof(symbol), size, offset,
                                            kind);
}
}
