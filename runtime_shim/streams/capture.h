// Stream capture: a stream that adds its commands to a graph in place of running them.
//
// Another stream joins the capture by waiting for an event that was recorded in it. A call that a
// capture does not allow spoils it, and from then on it can only be ended.
#pragma once

#include "runtime_shim/commands/event.h"
#include "runtime_shim/streams/graph.h"

#include <thread>

namespace cuport::runtime {

struct Capture {
  std::shared_ptr<Graph> graph;
  unsigned long long id;
  const Queue* origin;
  std::optional<std::thread::id> thread; // The only one that may end it.
  bool is_spoiled = false;

  [[noreturn]] void spoil(cudaError_t error, const std::string& message = "");
};

// A place in a capture: what the next node of a stream will wait for.
struct CapturedPoint {
  std::weak_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> nodes;
};

class CapturedStream {
public:
  CapturedStream(QueuePointer queue, std::shared_ptr<Capture> capture)
      : queue_(std::move(queue)), capture_(std::move(capture)) {}

  const Queue& queue() const { return *queue_; }
  Capture& capture() const { return *capture_; }

  void add(std::shared_ptr<const Command> command);
  void record(Event& event) const;
  void wait_for(std::span<const cudaGraphNode_t> nodes);

  std::vector<cudaGraphNode_t> frontier; // What the next node waits for.

private:
  QueuePointer queue_;
  std::shared_ptr<Capture> capture_;
};

// Null if the queue is not being captured. Good until the lock is given up. The legacy stream would
// wait for every blocking one, so asking about it throws while one of those is captured.
CapturedStream* captured_stream(const Queue& queue);

void begin_capture(Queue& queue, std::shared_ptr<Graph> graph,
                   std::span<const cudaGraphNode_t> dependencies, cudaStreamCaptureMode mode);
std::shared_ptr<Graph> end_capture(const Queue& queue);

// Whether the wait belongs to a capture, which has then taken it.
bool capture_wait(Queue& queue, const Event& event);

// For calls that wait, or that a graph could not repeat. These throw if a capture is in their way.
void require_uncaptured(const Queue& queue, const std::string& message = "");
void require_uncaptured(const Event& event);
void require_uncaptured(const Device& device);

void invalidate_captures(const Device& device);

} // namespace cuport::runtime
