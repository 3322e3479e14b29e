// `--price H100=25000`: what each device costs, in any one currency, to buy or by the hour.
#pragma once

#include "bench/report/entrant.h"

namespace cuport::bench {

// The name is a results file's, a machine's, or a part of a device's. Throws std::runtime_error if
// it fits no device or several models, or if the price is no number above zero.
void set_prices(std::span<const std::string> prices, std::vector<Entrant>& entrants);

} // namespace cuport::bench
