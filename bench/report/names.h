// What the report calls each entrant: its device's model, with as much in brackets as it takes to
// tell it from the others. "NVIDIA H100 under CUDA", "AMD Instinct MI300X (node7)".
#pragma once

#include "bench/report/entrant.h"

namespace cuport::bench {

void give_names(std::vector<Entrant>& entrants);

} // namespace cuport::bench
