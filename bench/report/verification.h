// Takes every figure from a program that differs on a device, whichever file says that it does.
//
// The JSON of `cuport verify` names a device, but no machine, and kernels, but no program. It
// counts for each such device, and for the program that has those kernels.
#pragma once

#include "bench/report/entrant.h"
#include "bench/results/verified.h"

#include <set>

namespace cuport::bench {

struct VerifyFile {
  std::string name;
  Verified verified;
};

// What one such file says.
struct Checked {
  std::string file, program, device;
  Verification verification = Verification::Unchecked;
  std::string reason;    // For all but a match.
  bool is_timed = false; // Whether some results are of that program on that device.
};

// Changes to rows, which the owner of the files makes.
struct Corrections {
  std::map<const Measurement*, std::string> wrong; // With the reason.
  std::set<const Measurement*> cleared;            // No longer unchecked.

  void apply(Measurement& row) const;
};

// Returns a finding for each file, in the same order.
std::vector<Checked> check_against(std::span<const VerifyFile> files,
                                   std::span<const Entrant> entrants, Corrections& corrections);

// Spreads a wrong kernel, or a suite's finding, to all of that program's rows and problems.
void withhold_wrong_programs(const Entrant& entrant, Corrections& corrections);

} // namespace cuport::bench
