// `cuport suite`: builds, verifies and times the cases, a batch at a time.
//
// Batches bound the room that the copies take, and what an interrupt can lose. Within one, all are
// built, then all verified, and then timed one after the other.
#pragma once

#include "bench/suite/plan.h"

namespace cuport::suite {

// `results` has the host, and gets the rest. `on_case` hears of each case's part when it is known.
// After an interrupt or Settings::stop_after, this returns with what was finished.
void run_suite(const Watch& watch, const Settings& settings, const Machine& machine,
               std::span<const Case> cases,
               const std::function<void(const bench::Results&)>& on_case, bench::Results& results);

} // namespace cuport::suite
