// The calls of graphs and of stream capture, as CUDA 12 has them. A part of cuda_runtime_api.h.
#pragma once

#include <cuport/graph/types.h>

// Where a new node goes, and what it waits for.
#define CUPORT_NEW_NODE                                                                            \
  cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies, size_t count
#define CUPORT_EXEC_NODE cudaGraphExec_t executable, cudaGraphNode_t node

#ifdef __cplusplus
extern "C" {
#endif
// clang-format off

// Capture
cudaError_t CUPORT_IN_STREAM(cudaStreamBeginCapture, (cudaStream_t stream, cudaStreamCaptureMode mode));
cudaError_t CUPORT_IN_STREAM(cudaStreamBeginCaptureToGraph, (cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* dependencies, const cudaGraphEdgeData* edges, size_t count, cudaStreamCaptureMode mode));
cudaError_t CUPORT_IN_STREAM(cudaStreamEndCapture, (cudaStream_t stream, cudaGraph_t* graph));
cudaError_t CUPORT_IN_STREAM(cudaStreamIsCapturing, (cudaStream_t stream, cudaStreamCaptureStatus* status));
cudaError_t CUPORT_IN_STREAM(cudaStreamGetCaptureInfo, (cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id CUPORT_DEFAULT(0), cudaGraph_t* graph CUPORT_DEFAULT(0), const cudaGraphNode_t** dependencies CUPORT_DEFAULT(0), size_t* count CUPORT_DEFAULT(0)));
cudaError_t CUPORT_IN_STREAM(cudaStreamUpdateCaptureDependencies, (cudaStream_t stream, cudaGraphNode_t* dependencies, size_t count, unsigned flags CUPORT_DEFAULT(0)));
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode);
#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo

// Graphs and their edges
cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags);
cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count);
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count);
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count);
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned flags);
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph, unsigned initial CUPORT_DEFAULT(0), unsigned flags CUPORT_DEFAULT(0));
cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type);
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count);
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count);
cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t original, cudaGraph_t clone);
cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);

// New nodes
cudaError_t cudaGraphAddNode(CUPORT_NEW_NODE, cudaGraphNodeParams* parameters);
cudaError_t cudaGraphAddEmptyNode(CUPORT_NEW_NODE);
cudaError_t cudaGraphAddKernelNode(CUPORT_NEW_NODE, const cudaKernelNodeParams* parameters);
cudaError_t cudaGraphAddMemcpyNode(CUPORT_NEW_NODE, const cudaMemcpy3DParms* parameters);
cudaError_t cudaGraphAddMemcpyNode1D(CUPORT_NEW_NODE, void* to, const void* from, size_t size, cudaMemcpyKind kind);
cudaError_t cudaGraphAddMemcpyNodeToSymbol(CUPORT_NEW_NODE, const void* symbol, const void* from, size_t size, size_t offset, cudaMemcpyKind kind);
cudaError_t cudaGraphAddMemcpyNodeFromSymbol(CUPORT_NEW_NODE, void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind);
cudaError_t cudaGraphAddMemsetNode(CUPORT_NEW_NODE, const cudaMemsetParams* parameters);
cudaError_t cudaGraphAddHostNode(CUPORT_NEW_NODE, const cudaHostNodeParams* parameters);
cudaError_t cudaGraphAddChildGraphNode(CUPORT_NEW_NODE, cudaGraph_t child);
cudaError_t cudaGraphAddEventRecordNode(CUPORT_NEW_NODE, cudaEvent_t event);
cudaError_t cudaGraphAddEventWaitNode(CUPORT_NEW_NODE, cudaEvent_t event);
cudaError_t cudaGraphAddMemAllocNode(CUPORT_NEW_NODE, cudaMemAllocNodeParams* parameters);
cudaError_t cudaGraphAddMemFreeNode(CUPORT_NEW_NODE, void* pointer);

// What a node does
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters);
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters);
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters);
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters);
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child);
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event);
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event);
cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* parameters);
cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer);
cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters);
cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* parameters);
cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute, const cudaKernelNodeAttrValue* value);
cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* parameters);
cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from, size_t size, cudaMemcpyKind kind);
cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters);
cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters);
cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);
cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);

// Executable graphs
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags CUPORT_DEFAULT(0));
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags CUPORT_DEFAULT(0));
cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);
cudaError_t CUPORT_IN_STREAM(cudaGraphUpload, (cudaGraphExec_t executable, cudaStream_t stream));
cudaError_t CUPORT_IN_STREAM(cudaGraphLaunch, (cudaGraphExec_t executable, cudaStream_t stream));
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* result);
cudaError_t cudaGraphExecNodeSetParams(CUPORT_EXEC_NODE, cudaGraphNodeParams* parameters);
cudaError_t cudaGraphExecKernelNodeSetParams(CUPORT_EXEC_NODE, const cudaKernelNodeParams* parameters);
cudaError_t cudaGraphExecMemcpyNodeSetParams(CUPORT_EXEC_NODE, const cudaMemcpy3DParms* parameters);
cudaError_t cudaGraphExecMemcpyNodeSetParams1D(CUPORT_EXEC_NODE, void* to, const void* from, size_t size, cudaMemcpyKind kind);
cudaError_t cudaGraphExecMemsetNodeSetParams(CUPORT_EXEC_NODE, const cudaMemsetParams* parameters);
cudaError_t cudaGraphExecHostNodeSetParams(CUPORT_EXEC_NODE, const cudaHostNodeParams* parameters);
cudaError_t cudaGraphExecChildGraphNodeSetParams(CUPORT_EXEC_NODE, cudaGraph_t child);
cudaError_t cudaGraphExecEventRecordNodeSetEvent(CUPORT_EXEC_NODE, cudaEvent_t event);
cudaError_t cudaGraphExecEventWaitNodeSetEvent(CUPORT_EXEC_NODE, cudaEvent_t event);
cudaError_t cudaGraphNodeSetEnabled(CUPORT_EXEC_NODE, unsigned is_enabled);
cudaError_t cudaGraphNodeGetEnabled(CUPORT_EXEC_NODE, unsigned* is_enabled);

// The memory of allocation nodes
cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value);
cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value);
cudaError_t cudaDeviceGraphMemTrim(int device);

// clang-format on
#ifdef __cplusplus
}

#include <cuport/graph/overloads.h>
#endif
