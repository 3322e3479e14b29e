#include "cli/device_check.h"

#include "bench/machine/host.h"
#include "bench/suite/jobs.h"
#include "cli/devices.h"
#include "cli/status.h"
#include "support/environment.h"
#include "support/output_file.h"
#include "support/progress.h"
#include "support/temporary_folder.h"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace cuport::cli {
namespace {

constexpr double kBuildSeconds = 600;
constexpr const char* kTimings = "runtime"; // The program whose output is the table of times.

struct CheckedProgram {
  std::string source, name, executable;
  std::string fault; // Empty while all is well.
  std::string output;
};

std::vector<std::string> toolkit_sources() {
  const std::string folder = support::toolkit_path("share/cuport/check/");
  std::istringstream list(support::read_file(folder + "programs.txt"));
  std::vector<std::string> sources;
  for (std::string line; std::getline(list, line);) sources.push_back(folder + line);
  return sources;
}

std::string fault_of(const suite::Ending& ending) {
  using Reason = suite::Ending::Reason;
  if (ending.reason == Reason::PrintedTooMuch) return "printed too much";
  if (ending.reason == Reason::TookTooLong)
    return "did not end within " + std::to_string(static_cast<int>(ending.seconds)) + " s";
  return ending.status.ok() ? "" : ending.status.describe();
}

// The last of it, where the cause of a failure is.
std::string tail_of(const std::string& text) {
  constexpr std::size_t kMostBytes = 16 << 10;
  const std::string tail =
      text.size() > kMostBytes ? "..." + text.substr(text.size() - kMostBytes) : text;
  return tail.empty() || tail.ends_with('\n') ? tail : tail + '\n';
}

std::vector<std::string> lines_with(const std::string& text, std::string_view part) {
  std::istringstream lines(text);
  std::vector<std::string> found;
  for (std::string line; std::getline(lines, line);)
    if (line.find(part) != std::string::npos) found.push_back(line);
  return found;
}

std::string machine_text() {
  utsname system{};
  uname(&system);
  std::string text =
      std::string("cuport " CUPORT_VERSION " on ") + system.sysname + ' ' + system.release + '\n';
  for (const char* name : {"CUPORT_DEVICE", "CUPORT_FORM", "CUPORT_MEMORY", "CUPORT_SPECIALIZE",
                           "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"})
    if (const auto value = support::optional_variable(name))
      text += std::string(name) + '=' + *value + '\n';
  return text;
}

class DeviceCheck {
public:
  explicit DeviceCheck(const CheckOptions& options) : options_(options), file_(options.output) {
    for (const std::string& source : options.sources.empty() ? toolkit_sources() : options.sources)
      programs_.push_back({std::filesystem::absolute(source), std::filesystem::path(source).stem(),
                           folder_.file(std::to_string(programs_.size()))});
  }

  int run() {
    say(machine_text() + '\n');
    const int status = list_devices() ? check_programs() : kCannotRun;
    file_.commit();
    if (options_.output != "-")
      std::cout << "\nWrote " << options_.output << ", which you can attach to a report.\n";
    return status;
  }

private:
  void say(const std::string& text) {
    progress_.clear();
    if (options_.output != "-") std::cout << text << std::flush;
    file_.write(text);
  }

  // A driver may hang or crash even here.
  bool list_devices() {
    const support::Descriptor output = support::memory_file();
    const auto list = [&] {
      for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(output.number(), stream);
      const int status = print_devices();
      std::cout.flush();
      _exit(status);
    };
    const suite::Ending ending = supervise(watch_, list, {options_.timeout, output.number()});
    say(output.read_from_start("the list of devices") + '\n');
    if (!fault_of(ending).empty())
      say("There is no device to check: the listing " + fault_of(ending) + ".\n");
    return fault_of(ending).empty();
  }

  int check_programs() {
    build_all();
    // One at a time, so that a kernel that takes the device down fails no other program.
    for (CheckedProgram& program : programs_) {
      progress_.show("running " + program.name);
      if (program.fault.empty()) run_one(program);
      std::ostringstream row;
      row << std::left << std::setw(32) << program.name + ' '
          << (program.fault.empty() ? "passed" : "FAILED: it " + program.fault) << '\n';
      say(row.str());
    }
    const auto passed = std::ranges::count(programs_, "", &CheckedProgram::fault);
    say('\n' + std::to_string(passed) + " of " + std::to_string(programs_.size()) + " passed.\n");
    write_details();
    return passed == std::ssize(programs_) ? kSuccess : kRefused;
  }

  suite::Ending execute(support::Command command, double seconds, std::string& text) const {
    const support::Descriptor output = support::memory_file();
    const support::Descriptor nothing = support::open_to_read("/dev/null");
    command.descriptors = {{0, nothing.number()}, {1, output.number()}, {2, output.number()}};
    command.folder = folder_.path(); // For a core file.
    const suite::Ending ending = supervise(watch_, command, {seconds, output.number()});
    text = output.read_from_start("a program's output");
    return ending;
  }

  void build_all() {
    std::vector<suite::Job> jobs;
    for (CheckedProgram& program : programs_) {
      const auto build = [this, &program] {
        std::string text;
        const std::string fault =
            fault_of(execute({{support::toolkit_path("bin/cuport-cc"), "-O1", program.source,
                               "-lcublas", "-o", program.executable}},
                             kBuildSeconds, text));
        return fault.empty() ? "" : text + "cuport-cc " + fault;
      };
      const auto note = [&program](const std::string& complaint) {
        program.output = complaint;
        if (!complaint.empty()) program.fault = "did not build";
      };
      jobs.push_back({program.name, build, note, note});
    }
    run_jobs(
        watch_, jobs, bench::usable_processors(), [&](const auto& /*titles*/, std::size_t ended) {
          progress_.show("built " + std::to_string(ended) + " of " + std::to_string(jobs.size()));
        });
  }

  bool has_timings(const CheckedProgram& program) const {
    return options_.sources.empty() && program.name == kTimings;
  }

  void run_one(CheckedProgram& program) const {
    support::Command command{{program.executable}, {{"CUPORT_LOG", "1"}}};
    if (has_timings(program)) command.words.emplace_back("64");
    program.fault = fault_of(execute(command, options_.timeout, program.output));
    if (program.fault.empty() &&
        std::ranges::count(lines_with(program.output, "PASS"), "PASS") == 0)
      program.fault = "did not print PASS";
  }

  void write_details() {
    // A driver that fails one of these still gives right results, by a slower way.
    std::vector<std::string> self_checks;
    for (const CheckedProgram& program : programs_)
      for (const std::string& line : lines_with(program.output, "self-check"))
        if (std::ranges::count(self_checks, line) == 0) self_checks.push_back(line);
    if (!self_checks.empty()) say("\nThe runtime's own checks of the driver:\n");
    for (const std::string& line : self_checks) say(line + '\n');

    for (const CheckedProgram& program : programs_) {
      if (has_timings(program) && program.fault.empty()) {
        say("\nOne call, on 256 bytes or less; allocations and pinned copies have 64 MiB:\n");
        for (const std::string& line : lines_with(program.output, " ms"))
          if (!line.starts_with("cuport: ")) say(line + '\n');
      }
    }
    for (const CheckedProgram& program : programs_)
      if (!program.fault.empty())
        file_.write("\n--- " + program.name + ' ' + program.fault + '\n' + tail_of(program.output));
  }

  const CheckOptions& options_;
  support::OutputFile file_;
  support::TemporaryFolder folder_;
  std::vector<CheckedProgram> programs_;
  support::Progress progress_;
  suite::Watch watch_;
};

} // namespace

int check_device(const CheckOptions& options) {
  try {
    return DeviceCheck(options).run();
  } catch (const bench::Interrupted&) {
    throw std::runtime_error("the check was interrupted");
  }
}

} // namespace cuport::cli
