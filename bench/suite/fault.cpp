#include "bench/suite/fault.h"

#include "bench/results/text.h"
#include "bench/suite/file/patterns.h"

#include <re2/re2.h>

namespace cuport::suite {
namespace {

using Reason = Ending::Reason;

// The shell reports a signal as a status.
support::ExitStatus unwrapped(support::ExitStatus status) {
  constexpr int kBase = 128;
  if (status.code > kBase && status.code < kBase + SIGRTMIN) return {0, status.code - kBase};
  return status;
}

bool is_from_outside(const support::ExitStatus& status, std::string_view output) {
  return status.signal == SIGINT || status.signal == SIGTERM || status.signal == SIGKILL ||
         status.signal == SIGHUP || output.find("No space left on device") != output.npos;
}

// Without the place, which no two programs share.
std::string gist_of(const std::string& line) {
  static const RE2 error(R"((?:error ?:|fatal +:|\*\*\*) *(.*))"), missing("undefined reference");
  constexpr std::size_t kLongest = 90;
  std::string gist = line;
  if (RE2::PartialMatch(line, missing)) return "the link finds something undefined";
  RE2::PartialMatch(line, error, &gist);
  return gist.substr(0, kLongest);
}

} // namespace

std::string Fault::text() const {
  if (cause.find(message) != cause.npos) return cause;
  const std::size_t colon = cause.find(": ");
  if (colon != cause.npos && message.find(cause.substr(colon + 2)) != message.npos)
    return cause.substr(0, colon + 2) + message;
  return cause + " (" + message + ")";
}

std::string last_line(std::string_view output) {
  constexpr std::size_t kLongest = 200;
  output = output.substr(0, output.find_last_not_of(" \t\r\n") + 1);
  return std::string(output.substr(output.rfind('\n') + 1, kLongest));
}

Fault build_fault(const Ending& ending, std::string_view output) {
  if (ending.reason == Reason::TookTooLong)
    return {"its build passes the time limit", "raise build_timeout"};
  if (ending.reason == Reason::PrintedTooMuch) return {"its build prints over 128 MiB"};
  if (ending.status.ok()) return {};
  const support::ExitStatus status = unwrapped(ending.status);
  Fault fault{"does not build: the command " + status.describe(), last_line(output),
              is_from_outside(status, output)};
  if (const auto first = line_matching(
          R"(\berror ?:|\bfatal +:|undefined reference|cannot find|: (command )?not found|)"
          R"(: No such file or directory|\*\*\* No )",
          output)) {
    fault.cause = "does not build: " + gist_of(*first);
    fault.message = *first;
  }
  return fault;
}

Fault run_fault(const Case& subject, const Ending& ending, std::string_view output) {
  if (ending.reason == Reason::TookTooLong)
    return {"passes the time limit", "stopped after " + bench::duration(subject.seconds)};
  if (ending.reason == Reason::PrintedTooMuch)
    return {"prints over 128 MiB", "send its output to /dev/null"};
  const support::ExitStatus status = unwrapped(ending.status);
  const bool is_expected = ending.status.signal == 0 && ending.status.code == subject.status;
  // The runtime tells of a lost kernel by status 1, which a pipe or another status may hide.
  const bool is_hidden = is_expected && subject.status == 0;
  if (line_matching(is_hidden || !is_expected
                        ? "^cuport: .*a kernel could not be run"
                        : "^cuport: .*(not be|was not) (run|translated|built)",
                    output))
    return {"cuport cannot run one of its kernels",
            line_matching("^cuport: ", output).value_or("")};
  if (!is_expected)
    return {status.signal != 0 ? status.describe() : "exits with an error",
            bench::joined({status.signal != 0 ? "" : "status " + std::to_string(status.code),
                           line_matching("^cuport: ", output).value_or(last_line(output))}),
            is_from_outside(status, output)};
  if (!subject.reject.empty())
    if (const auto line = line_matching(subject.reject, output))
      return {"prints what 'reject' forbids", *line};
  if (!subject.expect.empty() && !line_matching(subject.expect, output))
    return {"does not print what 'expect' asks for", "last: " + last_line(output)};
  return {};
}

} // namespace cuport::suite
