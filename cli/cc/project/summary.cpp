#include "cli/cc/project/summary.h"

#include <algorithm>
#include <iomanip>
#include <map>
#include <set>
#include <sstream>

namespace cuport::driver {
namespace {

struct Cause {
  std::string what;
  std::string first_place;
  std::set<const SourceOutcome*> sources;
  std::size_t kernels = 0;
};

// The first error in a compiler's messages, without its remedy.
Problem first_error(const SourceOutcome& outcome) {
  std::istringstream lines(outcome.failure);
  for (std::string line; std::getline(lines, line);) {
    for (const std::string mark : {": fatal error: ", ": error: "})
      if (const std::size_t at = line.find(mark); at != std::string::npos)
        return {.place = line.substr(0, at), .message = line.substr(at + mark.size())};
  }
  return {.place = outcome.path, .message = "the compiler was stopped"};
}

// Problems have one cause if they have one name, but each missing function is a cause of its own.
std::string key_of(const Problem& problem, const std::string& what) {
  return problem.name.empty() || problem.name == "cuport-unsupported" ? what : problem.name;
}

std::vector<Cause> ranked_causes(const std::vector<SourceOutcome>& outcomes) {
  std::map<std::string, Cause> by_key;
  const auto add = [&](const SourceOutcome& outcome, const Problem& problem) {
    std::string what = problem.message.substr(0, problem.message.find("; "));
    if (!problem.name.empty()) what += " [" + problem.name + "]";
    Cause& cause =
        by_key.try_emplace(key_of(problem, what), Cause{what, problem.place}).first->second;
    cause.sources.insert(&outcome);
    cause.kernels += problem.lost_kernels;
  };
  for (const SourceOutcome& outcome : outcomes) {
    if (outcome.output.empty()) add(outcome, first_error(outcome));
    for (const Problem& problem : outcome.problems) add(outcome, problem);
  }
  std::vector<Cause> causes;
  causes.reserve(by_key.size());
  for (auto& [key, cause] : by_key) causes.push_back(std::move(cause));
  std::ranges::stable_sort(causes, std::greater(), [](const Cause& cause) {
    return std::pair(cause.sources.size(), cause.kernels);
  });
  return causes;
}

std::size_t translated_kernels(const SourceOutcome& outcome) {
  std::size_t count = outcome.kernels;
  for (const Problem& problem : outcome.problems) count -= problem.lost_kernels;
  return count;
}

} // namespace

std::string summarize(const std::vector<SourceOutcome>& outcomes) {
  std::ostringstream text;
  std::size_t kernels = 0;
  std::size_t translated = 0;
  std::size_t failed = 0;
  for (const SourceOutcome& outcome : outcomes) {
    if (outcome.output.empty()) {
      text << outcome.path << ": failed\n";
      ++failed;
      continue;
    }
    kernels += outcome.kernels;
    translated += translated_kernels(outcome);
    text << outcome.path << ": " << translated_kernels(outcome) << " of " << outcome.kernels
         << " kernels, in " << outcome.output << '\n';
  }
  const std::size_t whole = std::ranges::count_if(outcomes, &SourceOutcome::is_complete);
  text << "\nSources: " << whole << " of " << outcomes.size() << " translated, "
       << outcomes.size() - whole - failed << " in part, " << failed << " failed\n"
       << "Kernels: " << translated << " of " << kernels << " translated"
       << (failed == 0 ? "\n" : ", not counting those of the failed sources\n");

  const std::vector<Cause> causes = ranked_causes(outcomes);
  if (!causes.empty()) text << "\nWhat blocks the rest:\nsources  kernels  cause\n";
  constexpr int kColumn = 7;
  for (const Cause& cause : causes)
    text << std::setw(kColumn) << cause.sources.size() << "  " << std::setw(kColumn)
         << (cause.kernels == 0 ? "-" : std::to_string(cause.kernels)) << "  " << cause.what
         << ", first at " << cause.first_place << '\n';
  return text.str();
}

} // namespace cuport::driver
