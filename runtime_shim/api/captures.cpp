// The calls of graphs that take a stream. Compiled once for each meaning of the null stream.
#include "runtime_shim/api/entry.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/streams/executable_graph.h"
#include "runtime_shim/streams/stream.h"

using namespace cuport::api;
using namespace cuport::runtime;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return guarded([&] { begin_capture(Stream(named(stream)).queue(), Graph::make(), {}, mode); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* /*edges*/, size_t count,
                                          cudaStreamCaptureMode mode) {
  return guarded([&] {
    require(dependencies || count == 0);
    Queue& queue = Stream(named(stream)).queue();
    begin_capture(queue, find_graph(graph), {dependencies, count}, mode);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return guarded([&] {
    if (graph) *graph = nullptr;
    const std::shared_ptr<Graph> captured = end_capture(Stream(named(stream)).queue());
    // A graph that the program gave for the capture has its owner already.
    if (graph) *graph = captured.use_count() == 1 ? hand_out(captured) : captured->handle();
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** dependencies, size_t* count) {
  return guarded([&] {
    deref(status) = cudaStreamCaptureStatusNone;
    const CapturedStream* const captured = captured_stream(Stream(named(stream)).queue());
    if (!captured) return;
    const Capture& capture = captured->capture();
    *status =
        capture.is_spoiled ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
    if (id) *id = capture.id;
    if (graph) *graph = capture.graph->handle();
    if (dependencies) *dependencies = captured->frontier.data();
    if (count) *count = captured->frontier.size();
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                size_t count, unsigned flags) {
  return guarded([&] {
    require((dependencies || count == 0) && flags <= cudaStreamSetCaptureDependencies);
    CapturedStream* const captured = captured_stream(Stream(named(stream)).queue());
    if (!captured) throw Error(cudaErrorIllegalState);
    CapturedStream changed = *captured; // `dependencies` may point into its frontier.
    if (flags == cudaStreamSetCaptureDependencies) changed.frontier.clear();
    changed.wait_for({dependencies, count});
    *captured = std::move(changed);
  });
}

// Instantiation has done all that can be done ahead.
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return guarded([&] {
    const Stream checked(named(stream));
    find_executable(executable);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return guarded([&] {
    const Stream found(named(stream));
    require_uncaptured(found.queue());
    const std::shared_ptr<ExecutableGraph> graph = find_executable(executable);
    require(!graph->holds_memory());
    noting_refusal([&] { graph->launch(found.queue()); });
    if (settings().launches_block) synchronize(found.queue());
  });
}
