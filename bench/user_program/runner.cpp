#include "bench/user_program/runner.h"

#include "bench/machine/host.h"
#include "verify/cuda/injection.h"

#include <poll.h>
#include <sys/stat.h>

#include <array>
#include <filesystem>

namespace cuport::bench {
namespace {

void wait_for(const support::Process& process, const Interruption& interruption) {
  pollfd signals = {interruption.descriptor(), POLLIN, 0};
  while (!process.has_ended() && poll(&signals, 1, 20) <= 0) continue;
  if (interruption.has_come()) throw Interrupted();
}

} // namespace

support::Command with_timer(support::Command command, const std::string& log, bool is_ported) {
  command.environment[timing::kLogVariable] = log;
  if (!is_ported) return cuda::with_injection(std::move(command), "libcuport_cuda_timer.so");
  command.environment[timing::kLibraryVariable] =
      support::toolkit_path("libexec/cuport/libcuport_clblast_watch.so");
  return command;
}

Runner::Runner(std::vector<std::string> arguments) : arguments_(std::move(arguments)) {
  struct stat kind = {};
  const bool is_open = fstat(STDIN_FILENO, &kind) == 0;
  if (is_open && S_ISREG(kind.st_mode)) {
    input_ = support::Descriptor(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3));
    input_start_ = lseek(STDIN_FILENO, 0, SEEK_CUR);
    return;
  }
  input_ = support::create_file(folder_.file("input"));
  // Launchers and scripts hand down pipes that never end, so a silent one is not waited for.
  pollfd pipe = {STDIN_FILENO, POLLIN, 0};
  if (!is_open || !S_ISFIFO(kind.st_mode) || poll(&pipe, 1, 200) <= 0) return;
  constexpr std::size_t kMostBytes = std::size_t{1} << 30;
  const support::Descriptor source(dup(STDIN_FILENO));
  std::array<std::byte, 1 << 16> block;
  for (std::size_t total = 0, count; (count = source.read(block, "standard input")) > 0;) {
    if ((total += count) > kMostBytes)
      throw std::runtime_error("standard input is longer than 1 GiB; give it as a file, with <");
    input_.write(std::span(block).first(count), folder_.file("input"));
  }
}

support::Command Runner::command(const std::string& program) {
  lseek(input_.number(), input_start_, SEEK_SET);
  output_ = support::create_file(folder_.file("output"));
  support::Command command{.words = arguments_};
  command.words.insert(command.words.begin(), program);
  command.descriptors = {{0, input_.number()}, {1, output_.number()}, {2, output_.number()}};
  return command;
}

Run Runner::run(const std::string& program, bool is_ported, const Interruption* interruption) {
  const std::string log = folder_.file("times");
  const support::Descriptor log_file = support::create_file(log);
  const support::Command timed = with_timer(command(program), log, is_ported);

  const double start = seconds_now();
  support::Process process(timed);
  if (interruption) wait_for(process, *interruption);
  const support::ExitStatus status = process.wait();
  // A timer that finds no room for its log cannot say so there.
  const std::array<std::byte, 4096> page{};
  support::create_file(folder_.file("room")).write(page, folder_.path());
  return {status, parse_run_log(log_file.read_rest(log)), seconds_now() - start, last_output()};
}

std::string Runner::last_output() const {
  constexpr off_t kBytes = 2000;
  const off_t start = std::max<off_t>(lseek(output_.number(), 0, SEEK_END) - kBytes, 0);
  lseek(output_.number(), start, SEEK_SET);
  const std::string text = output_.read_rest("the program's output");
  return start == 0 ? text : text.substr(text.find('\n') + 1);
}

} // namespace cuport::bench
