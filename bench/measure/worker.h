// A worker process, as seen from `cuport bench`. bench/worker/server.h lists what can be asked.
//
// A worker that crashes is an answer like any other, "failed". After any failure the process is
// replaced, since a fault may leave a device useless to it.
#pragma once

#include "bench/measure/interruption.h"
#include "bench/worker/message.h"
#include "support/channel.h"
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
  const Interruption* interruption = nullptr; // When it has come, ask() throws Interrupted.
  std::function<void()> pulse;                // Called before each request, and during a wait.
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
  void keep_watch() const;
  Answer exchange(const Message& request);

  std::string program_;
  Waiting waiting_;
  std::unique_ptr<support::Process> process_;
  support::Channel channel_;
};

// The toolkit's worker for "cuda", "opencl" or "cpu". It may not exist.
std::string worker_path(const std::string& api);

} // namespace cuport::bench
