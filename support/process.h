// Other programs, started directly and never through a shell.
//
//   const auto [status, text] = run_for_output({.words = {"nvcc", "--version"}});
//
// A child starts with no signal blocked. It does not outlive its Process, nor a signal that ends
// this program.
#pragma once

#include "support/descriptor.h"
#include "support/on_signal.h"

#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace cuport::support {

struct Command {
  std::vector<std::string> words; // The first is looked for on the PATH, unless it has a slash.
  std::map<std::string, std::string> environment; // On top of this process's.
  // The child's descriptor, and ours that it is to be a copy of: {1, 2} sends its output to our
  // standard error. All are copied at once, so the order does not matter.
  std::map<int, int> descriptors;
  std::string folder; // Where it runs, if not here.
};

struct ExitStatus {
  int code = 0;
  int signal = 0;          // That which ended it, or 0.
  long most_kibibytes = 0; // The memory of the largest among it and those that it waited for.

  bool ok() const { return code == 0 && signal == 0; }
  // "exited with status 3", or "was ended by signal 11 (Segmentation fault)".
  std::string describe() const;
};

// Neither end reaches a child, except through Command::descriptors.
struct Pipe {
  Pipe(); // Throws std::system_error.
  Descriptor read_end, write_end;
};

class Process {
public:
  explicit Process(const Command& command); // Throws std::system_error if it cannot start.
  // A copy of this process, which does `job` and exits. See ForkedCall.
  explicit Process(const std::function<void()>& job);
  ~Process();

  pid_t id() const { return id_; }
  ExitStatus wait();
  bool has_ended() const;

private:
  pid_t id_ = 0;
  std::optional<OnSignal> ending_;
  std::optional<ExitStatus> status_;
};

struct Output {
  ExitStatus status;
  std::string text;
};

ExitStatus run(const Command& command);
// Collects standard output, and standard error with it if asked.
Output run_for_output(Command command, bool with_errors = false);

// The path of a program on the PATH.
std::optional<std::string> find_program(const std::string& name);
// A part of the toolkit that this program belongs to: toolkit_path("bin/cuport-cc").
std::string toolkit_path(const std::string& relative);

} // namespace cuport::support
