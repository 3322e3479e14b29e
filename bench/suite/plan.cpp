#include "bench/suite/plan.h"

#include "bench/results/text.h"

#include <fnmatch.h>

#include <algorithm>
#include <sstream>

namespace cuport::suite {
namespace {

bool fits(const std::string& pattern, const Case& subject) {
  return pattern == subject.name || fnmatch(pattern.c_str(), subject.name.c_str(), 0) == 0 ||
         fnmatch(pattern.c_str(), subject.title().c_str(), 0) == 0;
}

void choose(const Settings& settings, std::vector<Case>& cases) {
  for (const Words* patterns : {&settings.only, &settings.skip})
    for (const std::string& pattern : *patterns)
      if (std::ranges::none_of(cases, [&](const Case& each) { return fits(pattern, each); }))
        throw std::runtime_error("no program fits '" + pattern + "'; --list shows their names");
  std::erase_if(cases, [&](const Case& each) {
    const auto fits_it = [&](const std::string& pattern) { return fits(pattern, each); };
    return std::ranges::any_of(settings.skip, fits_it) ||
           (!settings.only.empty() && std::ranges::none_of(settings.only, fits_it));
  });
  if (cases.empty()) throw std::runtime_error("--skip leaves no program");
}

std::vector<Case> share_of(const bench::Rank& rank, const std::vector<Case>& cases) {
  std::vector<Case> own;
  const std::vector<std::span<const Case>> units = units_of(cases);
  for (std::size_t index = rank.rank; index < units.size(); index += rank.size)
    own.insert(own.end(), units[index].begin(), units[index].end());
  return own;
}

// Text that is the same only for the same values.
class Fingerprint {
public:
  Fingerprint() { text_.precision(17); }

  template <class... Values> std::string of(const Values&... values) {
    (add(values), ...);
    return hash_of(text_.str());
  }

private:
  void add(const auto& value) { text_ << value << '\0'; }
  void add(const Words& words) {
    add(words.size());
    for (const std::string& word : words) add(word);
  }
  void add(const Pairs& pairs) {
    add(pairs.size());
    for (const auto& [name, value] : pairs) add(Words{name, value});
  }

  std::ostringstream text_;
};

} // namespace

std::vector<Case> chosen_cases(const Settings& settings) {
  std::vector<Case> cases = read_suite(settings.file, settings.axes);
  choose(settings, cases);
  for (Case& each : cases) {
    each.seconds = settings.timeout.value_or(each.seconds);
    if (each.verify_seconds == 0) each.verify_seconds = std::max(10 * each.seconds, 20.0);
    each.verify_seconds = settings.verify_timeout.value_or(each.verify_seconds);
    if (!settings.arch.empty()) each.recipe.arch = settings.arch;
  }
  return settings.rank && !settings.runs_all_on_each ? share_of(*settings.rank, cases) : cases;
}

std::vector<std::span<const Case>> units_of(std::span<const Case> cases) {
  std::vector<std::span<const Case>> units;
  while (!cases.empty()) {
    const Case& first = cases.front();
    const auto end = std::ranges::find_if(cases, [&](const Case& each) {
      return each.name != first.name || each.folder != first.folder || each.recipe != first.recipe;
    });
    units.emplace_back(cases.begin(), end);
    cases = {end, cases.end()};
  }
  return units;
}

std::string source_hash_of(const Case& subject, const FileSet& files) {
  const Recipe& recipe = subject.recipe;
  return Fingerprint().of(files.code_hash, recipe.command, recipe.flags, recipe.environment,
                          subject.run);
}

std::string key_of(const Case& subject, const FileSet& files, const Settings& settings,
                   const Machine& machine) {
  const Recipe& recipe = subject.recipe;
  return Fingerprint().of(
      machine.hash, files.full_hash, method_of(settings), source_hash_of(subject, files),
      subject.name, subject.problem, subject.folder, subject.skip, recipe.arch, recipe.uses_cuda,
      recipe.verifies, recipe.seconds, subject.executable, subject.status, subject.expect,
      subject.reject, subject.clocks, subject.unit, subject.work.operations, subject.work.bytes,
      subject.work.arithmetic, subject.rtol.value_or(-1), subject.atol, subject.seconds,
      subject.verify_seconds);
}

Pairs method_of(const Settings& settings) {
  const Method& method = settings.method;
  if (settings.only_builds) return {{"stage", "build"}};
  Pairs all = {{"first runs", std::to_string(method.first_runs)},
               {"warm runs", std::to_string(method.runs)}};
  if (method.seconds > 0) all.emplace_back("seconds", bench::figure(method.seconds));
  if (!method.times_kernels) all.emplace_back("kernels", "not timed");
  if (!settings.checks) all.emplace_back("check", "none");
  if (settings.times_together) all.emplace_back("timing", "together");
  return all;
}

} // namespace cuport::suite
