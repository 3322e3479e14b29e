// Passes copy functions freely. This one keeps a single copy of those that came out the same.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

void merge_functions(const std::vector<ir::Function*>& kernels);

} // namespace cuport::passes
