#include "bench/user_program/check.h"

#include "support/environment.h"
#include "verify/verifier.h"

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

std::string edited_kernels() { return support::variable("CUPORT_KERNELS"); }

Check check_program(const verify::ProgramPair& pair, const support::Command& original,
                    bool shows_progress) {
  Check check;
  std::string& why = check.findings.why_others_unchecked;
  if (pair.kind == verify::Original::None) {
    why = "there is no original; build with --cuport-reference";
    return check;
  }
  const verify::Report report =
      verify::Verifier({.edits = edited_kernels(), .shows_progress = shows_progress})
          .run(pair, original);
  check.exit_code = report.exit_code;
  if (!report.problems.empty()) why = first_line(report.problems.front());
  for (const verify::KernelReport& kernel : report.kernels)
    if (kernel.status() != verify::Status::NotLaunched)
      check.findings.all.push_back({kernel.symbol, verdict_of(kernel), kernel.reason()});
  return check;
}

} // namespace cuport::bench
