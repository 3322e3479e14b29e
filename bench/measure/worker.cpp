#include "bench/measure/worker.h"

#include <unistd.h>

#include <system_error>

namespace cuport::bench {

std::string worker_path(const std::string& api) {
  return support::toolkit_path(api == "cuda" ? "libexec/cuport/bench-cuda"
                                             : "libexec/cuport/bench-opencl");
}

void Worker::start() {
  auto [ours, theirs] = support::socket_pair();
  channel_ = support::Channel(std::move(ours));
  process_ = std::make_unique<support::Process>(support::Command{
      .words = {program_},
      .descriptors = {{STDOUT_FILENO, STDERR_FILENO}, {support::kWorkerSocket, theirs.number()}}});
}

void Worker::stop() {
  process_.reset();
  channel_ = support::Channel();
}

void Worker::keep_watch() const {
  if (waiting_.pulse) waiting_.pulse();
  if (waiting_.interruption && waiting_.interruption->has_come()) throw Interrupted();
}

Answer Worker::exchange(const Message& request) {
  channel_.on_idle = [this] {
    keep_watch();
    // A program that the worker started may keep the socket open after the worker has gone.
    if (process_->has_ended()) throw support::ChannelError();
  };
  channel_.send(request);
  auto lines = channel_.receive<std::vector<Message>>();
  if (lines.empty()) throw support::ChannelError();
  Message outcome = std::move(lines.back());
  lines.pop_back();
  return {std::move(lines), std::move(outcome)};
}

Answer Worker::ask(const Message& request) {
  keep_watch();
  Answer answer;
  try {
    if (!process_) start();
    answer = exchange(request);
  } catch (const std::system_error& error) {
    answer.outcome = {"failed", {{"message", error.what()}}};
  } catch (const support::ChannelError&) {
    keep_watch();                  // A Ctrl-C that reaches the worker too is no crash.
    kill(process_->id(), SIGKILL); // If it is on its way out, it already has its status.
    answer.outcome = {"failed", {{"message", "the worker " + process_->wait().describe()}}};
  }
  if (answer.outcome.kind == "failed") stop();
  return answer;
}

} // namespace cuport::bench
