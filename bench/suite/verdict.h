// Verifies one case as `cuport verify` would: against nvcc's build, or else against the CPU.
#pragma once

#include "bench/suite/build.h"
#include "bench/user_program/tally.h"

namespace cuport::support {

template <> inline constexpr std::uint64_t kLargest<bench::Finding::Verdict> = 2;
template <> inline constexpr std::uint64_t kLargest<bench::Verification> = 2;

} // namespace cuport::support

namespace cuport::bench {

void fields(auto& io, support::Is<Finding> auto& finding) {
  io.all(finding.symbol, finding.verdict, finding.reason);
}

} // namespace cuport::bench

namespace cuport::suite {

struct Verdict {
  bench::Verification verification = bench::Verification::Unchecked;
  bench::Findings findings;
  Fault fault; // Why it is not a match.
};

void fields(auto& io, support::Is<Verdict> auto& verdict) {
  io.all(verdict.verification, verdict.findings.all, verdict.findings.why_others_unchecked,
         verdict.fault);
}

Verdict unchecked(Fault why);

// `executable` is one of the build's.
Verdict verify_case(const Watch& watch, const Case& subject, const std::string& unit_folder,
                    const Build& build, const std::string& executable);

} // namespace cuport::suite
