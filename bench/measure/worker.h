// A worker process, as seen from `cuport bench`. bench/worker/server.h lists what can be asked.
//
// A worker that crashes is an answer like any other, "failed". After any failure the process is
// replaced, since a fault may leave a device useless to it.
#pragma once

#include "bench/worker/message.h"
#include "support/process.h"

#include <functional>
#include <memory>

namespace cuport::bench {

struct Answer {
  std::vector<Message> lines;
  Message outcome;

  bool ok() const { return outcome.kind == "ok"; }
  std::string message() const { return outcome.text("message"); }
};

struct Waiting {
  int interruption = -1;       // When this descriptor is readable, ask() throws Interrupted.
  std::function<void()> pulse; // Called before each wait, and every second during one.
};

class Worker {
public:
  explicit Worker(std::string program, Waiting waiting = {})
      : program_(std::move(program)), waiting_(std::move(waiting)) {}

  Answer ask(const Message& request); // Starts the process if none is running.
  bool is_running() const { return process_ != nullptr; }
  void stop();

private:
  void start();
  std::optional<std::string> read_line();

  std::string program_;
  Waiting waiting_;
  std::unique_ptr<support::Process> process_;
  support::Descriptor socket_;
  std::string unread_;
};

// The toolkit's worker for "cuda", "opencl" or "cpu". It may not exist.
std::string worker_path(const std::string& api);

} // namespace cuport::bench
