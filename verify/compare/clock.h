// Leaves out the values that the clock decides, one by one.
//
// The source must let a reading reach the value, and the value must be seen to change with the
// clock: in a rerun of the reference, or when the translator's kernel is given another clock.
#pragma once

#include "verify/compare/comparison.h"

namespace cuport::compare {

// Fills in Output::timed.
void excuse_clock_readings(Comparison& comparison);

} // namespace cuport::compare
