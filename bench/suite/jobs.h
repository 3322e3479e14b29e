// Runs other people's builds and programs so that whatever they do costs only themselves.
//
// Each job is a copy of this process. It starts commands through supervise(), inherits whatever
// they leave behind, and ends that before it goes on. It does the same if this process is killed.
#pragma once

#include "bench/measure/interruption.h"
#include "support/process.h"

namespace cuport::suite {

// While one lives, signals that would end the process wait, and a child's end can be slept for.
// Jobs use their parent's.
class Watch {
public:
  Watch();
  ~Watch();

  // Returns early if a child ends or a signal comes.
  void sleep(double seconds) const;
  bool is_interrupted() const { return interruption_.has_come(); }

private:
  bench::Interruption interruption_;
  support::Descriptor child_ended_;
  sigset_t before_;
};

struct Limit {
  double seconds = 0;
  int output = -1;            // The command's output, which must stay small enough to read.
  std::function<void()> tick; // Called a few times a second.
};

constexpr std::size_t kMostOutputBytes = 128 << 20;

struct Ending {
  enum class Reason : std::uint8_t { Ended, TookTooLong, PrintedTooMuch };

  Reason reason = Reason::Ended;
  support::ExitStatus status;
  double seconds = 0;
};

// When these return, no process that they started is left. They throw bench::Interrupted.
Ending supervise(const Watch& watch, const support::Command& command, const Limit& limit);
Ending supervise(const Watch& watch, const std::function<void()>& work, const Limit& limit);

// A command for the shell, which stops at the first part that fails. It has no input.
support::Command shell_command(const std::string& text, const std::string& folder,
                               const support::Descriptor& output);

struct Job {
  std::string title;
  std::function<std::string()> work;                   // In the copy.
  std::function<void(const std::string&)> on_answer;   // Here.
  std::function<void(const std::string&)> on_accident; // With what went wrong in the job itself.
};

// Runs `width` at a time, in order. `tick` gets the titles of those that run, and how many have
// ended; if it throws, or a signal comes, the jobs are stopped first.
void run_jobs(const Watch& watch, const std::vector<Job>& jobs, int width,
              const std::function<void(const std::vector<std::string>&, std::size_t)>& tick);

} // namespace cuport::suite
