#include "bench/measure/worker.h"

#include "bench/measure/interruption.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <system_error>

namespace cuport::bench {

std::string worker_path(const std::string& api) {
  return support::toolkit_path(api == "cuda" ? "libexec/cuport/bench-cuda"
                                             : "libexec/cuport/bench-opencl");
}

// A socket and not a pipe, so that writing to a worker that has died raises no signal.
void Worker::start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    support::throw_errno("cannot make a socket");
  socket_ = support::Descriptor(ends[0]);
  const support::Descriptor theirs(ends[1]);
  process_ = std::make_unique<support::Process>(support::Command{
      .words = {program_}, .descriptors = {{0, ends[1]}, {1, STDERR_FILENO}, {3, ends[1]}}});
}

void Worker::stop() {
  process_.reset();
  socket_ = {};
  unread_.clear();
}

std::optional<std::string> Worker::read_line() {
  for (;;) {
    if (const std::size_t end = unread_.find('\n'); end != std::string::npos) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      return line;
    }
    if (waiting_.pulse) waiting_.pulse();
    pollfd watched[] = {{socket_.number(), POLLIN, 0}, {waiting_.interruption, POLLIN, 0}};
    const int ready = poll(watched, 2, 1000);
    if (watched[1].revents != 0) throw Interrupted();
    // A program that the worker started may keep the socket open after the worker has gone.
    if (ready == 0 && process_->has_ended()) return std::nullopt;
    if (ready <= 0) continue;
    char block[4096];
    const ssize_t count = read(socket_.number(), block, sizeof block);
    if (count <= 0) return std::nullopt;
    unread_.append(block, static_cast<std::size_t>(count));
  }
}

Answer Worker::ask(const Message& request) {
  try {
    if (!process_) start();
  } catch (const std::system_error& error) {
    return {.outcome = {"failed", {{"message", error.what()}}}};
  }
  const std::string line = to_line(request);
  send(socket_.number(), line.data(), line.size(), MSG_NOSIGNAL); // Reading shows a failure.

  Answer answer;
  while (!answer.outcome.is_outcome()) {
    if (const std::optional<std::string> next = read_line()) {
      Message message = from_line(*next);
      (message.is_outcome() ? answer.outcome : answer.lines.emplace_back()) = std::move(message);
    } else {
      answer.outcome = {"failed", {{"message", "the worker " + process_->wait().describe()}}};
    }
  }
  if (answer.outcome.kind == "failed") stop();
  return answer;
}

} // namespace cuport::bench
