#include "runtime_shim/streams/capture.h"

#include "support/never_destroyed.h"

#include <algorithm>
#include <list>
#include <set>

namespace cuport::runtime {
namespace {

std::list<CapturedStream>& streams() {
  return support::never_destroyed<std::list<CapturedStream>>();
}

// Whether all that the capture's streams have added comes before the end of its first stream.
bool is_joined(const CapturedStream& origin) {
  std::set<cudaGraphNode_t> before;
  std::vector<cudaGraphNode_t> open = origin.frontier;
  while (!open.empty()) {
    const cudaGraphNode_t node = open.back();
    open.pop_back();
    if (!before.insert(node).second) continue;
    for (const Node* dependency : find_node(node)->dependencies) open.push_back(dependency->handle);
  }
  return std::ranges::all_of(streams(), [&](const CapturedStream& stream) {
    return &stream.capture() != &origin.capture() ||
           std::ranges::all_of(stream.frontier, [&](auto node) { return before.contains(node); });
  });
}

} // namespace

void Capture::spoil(cudaError_t error, const std::string& message) {
  is_spoiled = true;
  throw Error(error, message);
}

void CapturedStream::add(std::shared_ptr<const Command> command) {
  require(!capture_->is_spoiled, cudaErrorStreamCaptureInvalidated);
  if (!command->as_node()) capture_->spoil(cudaErrorStreamCaptureUnsupported);
  const Operation operation = Operation::of(std::move(command), queue_->device());
  frontier = {capture_->graph->add(operation, frontier).handle};
}

void CapturedStream::record(Event& event) const {
  require(!capture_->is_spoiled, cudaErrorStreamCaptureInvalidated);
  event.captured = std::make_shared<CapturedPoint>(CapturedPoint{capture_, frontier});
}

void CapturedStream::wait_for(std::span<const cudaGraphNode_t> nodes) {
  for (const cudaGraphNode_t node : nodes) capture_->graph->own_node(node);
  for (const cudaGraphNode_t node : nodes)
    if (std::ranges::count(frontier, node) == 0) frontier.push_back(node);
}

CapturedStream* captured_stream(const Queue& queue) {
  for (CapturedStream& stream : streams()) {
    if (&stream.queue() == &queue) return &stream;
    if (queue.stream == cudaStreamLegacy && &stream.queue().device() == &queue.device() &&
        !(stream.queue().flags() & cudaStreamNonBlocking))
      stream.capture().spoil(cudaErrorStreamCaptureImplicit);
  }
  return nullptr;
}

void begin_capture(Queue& queue, std::shared_ptr<Graph> graph,
                   std::span<const cudaGraphNode_t> dependencies, cudaStreamCaptureMode mode) {
  static constinit unsigned long long captures_begun = 0;
  require(static_cast<unsigned>(mode) <= cudaStreamCaptureModeRelaxed);
  require(queue.stream != cudaStreamLegacy, cudaErrorStreamCaptureUnsupported);
  require(!captured_stream(queue), cudaErrorIllegalState);
  const auto capture =
      std::make_shared<Capture>(Capture{std::move(graph), ++captures_begun, &queue});
  if (mode != cudaStreamCaptureModeRelaxed) capture->thread = std::this_thread::get_id();
  CapturedStream stream(queue.shared_from_this(), capture);
  stream.wait_for(dependencies);
  streams().push_back(std::move(stream));
}

std::shared_ptr<Graph> end_capture(const Queue& queue) {
  const CapturedStream* const origin = captured_stream(queue);
  if (!origin) throw Error(cudaErrorIllegalState);
  const Capture capture = origin->capture();
  if (capture.origin != &queue) origin->capture().spoil(cudaErrorStreamCaptureUnmatched);
  require(!capture.thread || capture.thread == std::this_thread::get_id(),
          cudaErrorStreamCaptureWrongThread);
  const bool is_whole = is_joined(*origin);
  streams().remove_if([&](const CapturedStream& each) { return each.capture().id == capture.id; });
  require(!capture.is_spoiled, cudaErrorStreamCaptureInvalidated);
  require(is_whole, cudaErrorStreamCaptureUnjoined);
  return capture.graph;
}

bool capture_wait(Queue& queue, const Event& event) {
  CapturedStream* stream = captured_stream(queue);
  if (!event.captured) {
    if (stream && event.moment) stream->capture().spoil(cudaErrorStreamCaptureIsolation);
    return stream != nullptr;
  }
  const std::shared_ptr<Capture> capture = event.captured->capture.lock();
  require(capture != nullptr);
  if (queue.stream == cudaStreamLegacy) capture->spoil(cudaErrorStreamCaptureImplicit);
  if (!stream) stream = &streams().emplace_back(queue.shared_from_this(), capture);
  if (&stream->capture() != capture.get()) {
    capture->is_spoiled = true;
    stream->capture().spoil(cudaErrorStreamCaptureMerge);
  }
  stream->wait_for(event.captured->nodes);
  return true;
}

void require_uncaptured(const Queue& queue, const std::string& message) {
  if (const CapturedStream* stream = captured_stream(queue))
    stream->capture().spoil(cudaErrorStreamCaptureUnsupported, message);
}

void require_uncaptured(const Event& event) {
  if (!event.captured) return;
  if (const std::shared_ptr<Capture> capture = event.captured->capture.lock())
    capture->spoil(cudaErrorCapturedEvent);
  throw Error(cudaErrorInvalidValue);
}

void require_uncaptured(const Device& device) {
  for (const CapturedStream& stream : streams())
    if (&stream.queue().device() == &device)
      stream.capture().spoil(cudaErrorStreamCaptureUnsupported);
}

void invalidate_captures(const Device& device) {
  for (const CapturedStream& stream : streams())
    if (&stream.queue().device() == &device) stream.capture().is_spoiled = true;
  streams().remove_if(
      [&](const CapturedStream& each) { return &each.queue().device() == &device; });
}

} // namespace cuport::runtime
