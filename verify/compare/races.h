// Reports data races, and tells whether they decide the results.
//
// A race excuses nothing. Where one changes the reference's results, the translation is right only
// if it gives what the source means: the result of a run in which each racing pair came in the
// order of their lines.
#pragma once

#include "verify/compare/changes.h"

namespace cuport::compare {

// Those that the CPU reference has seen. Settles the fields that they change, with their
// differences left standing.
void judge_races(Comparison& comparison, const Changes& changes);

// One that shows only in its results, with the lines that the translator knows for that field.
Race race_in_source(const Comparison& comparison, const Output& output, const Scalar& sample);

} // namespace cuport::compare
