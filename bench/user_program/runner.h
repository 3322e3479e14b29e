// Runs a user's program again and again, each time with the same input and with a timer inside.
#pragma once

#include "bench/measure/interruption.h"
#include "bench/user_program/run_log.h"
#include "support/process.h"
#include "support/temporary_folder.h"

namespace cuport::bench {

struct Run {
  support::ExitStatus status;
  RunLog log;
  double seconds = 0;
  std::string last_output; // The end of what it printed.
};

// The command with a timer inside it, which appends to the file `log`.
support::Command with_timer(support::Command command, const std::string& log, bool is_ported);

class Runner {
public:
  // Standard input is kept for every run if it is a file, or a pipe that has data.
  explicit Runner(std::vector<std::string> arguments);

  // The program with its arguments and its input from the start. Its output is put aside.
  support::Command command(const std::string& program);

  // Throws Interrupted, or std::system_error if the program cannot start.
  Run run(const std::string& program, bool is_ported, const Interruption* interruption = nullptr);

private:
  std::string last_output() const;

  std::vector<std::string> arguments_;
  support::TemporaryFolder folder_;
  support::Descriptor input_, output_;
  off_t input_start_ = 0;
};

} // namespace cuport::bench
