#include "bench/user_program/check.h"

#include "support/environment.h"

#include <algorithm>

namespace cuport::bench {
namespace {

using Verdict = Finding::Verdict;

Verdict verdict_of(const verify::KernelReport& kernel) {
  if (kernel.status() == verify::Status::Unchecked && kernel.is_decided_by_race())
    return Verdict::Wrong;
  const bool has_gaps = std::ranges::any_of(
      kernel.dependences, [](const compare::Dependence& each) { return each.not_compared > 0; });
  switch (kernel.status()) {
  case verify::Status::Match: return Verdict::Right;
  case verify::Status::OrderDependent: return has_gaps ? Verdict::Unchecked : Verdict::Right;
  case verify::Status::Differs: return Verdict::Wrong;
  default: return Verdict::Unchecked;
  }
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

} // namespace

Finding finding_of(const verify::KernelReport& kernel) {
  return {kernel.symbol, verdict_of(kernel), kernel.reason()};
}

std::string edited_kernels() { return support::variable("CUPORT_KERNELS"); }

Check check_program(const verify::ProgramPair& pair, const support::Command& original,
                    verify::Options options) {
  Check check;
  std::string& why = check.findings.why_others_unchecked;
  if (pair.kind == verify::Original::None) {
    why = "there is no original; build with --cuport-reference";
    return check;
  }
  options.edits = edited_kernels();
  const verify::Report report = verify::Verifier(std::move(options)).run(pair, original);
  check.is_whole = std::ranges::all_of(report.problems, [&](const std::string& problem) {
    return problem == "the original exited with status " + std::to_string(report.exit_code);
  });
  check.exit_code = report.exit_code;
  if (!report.problems.empty()) why = first_line(report.problems.front());
  for (const verify::KernelReport& kernel : report.kernels)
    if (kernel.status() != verify::Status::NotLaunched)
      check.findings.all.push_back(finding_of(kernel));
  return check;
}

} // namespace cuport::bench
