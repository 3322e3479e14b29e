#include "bench/program/apart.h"

#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>

namespace cuport::bench {
namespace {

constexpr int kThrew = 99;

[[noreturn]] void do_job(const std::function<std::string()>& job,
                         const support::Descriptor& pipe) noexcept {
  std::string text;
  int status = 0;
  try {
    text = job();
  } catch (const std::exception& error) {
    text = error.what();
    status = kThrew;
  }
  pipe.write(std::as_bytes(std::span(text)), "a pipe");
  _exit(status); // The parent's files and folders are the parent's to remove.
}

} // namespace

support::Output run_apart(const std::function<std::string()>& job) {
  support::Pipe pipe;
  const pid_t child = fork();
  if (child < 0) support::throw_errno("cannot start a process");
  if (child == 0) do_job(job, pipe.write_end);
  const support::OnSignal ending(child);
  pipe.write_end = {};
  support::Output output{.text = pipe.read_end.read_rest("a pipe")};
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (WIFSIGNALED(status))
    output.status.signal = WTERMSIG(status);
  else
    output.status.code = WEXITSTATUS(status);
  if (output.status.code == kThrew) throw std::runtime_error(output.text);
  return output;
}

} // namespace cuport::bench
