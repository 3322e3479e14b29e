// Loads that are held long enough for sensors to see them: for power, and to show throttling.
#pragma once

#include "bench/measure/contender.h"

namespace cuport::bench {

// Sets the contender's watts and joules, or the reason why its side has none.
void measure_power(Contender& contender, double seconds);

// The same, and a window for each stretch, which stays if the load is interrupted.
void sustain(Contender& contender, double seconds);

} // namespace cuport::bench
