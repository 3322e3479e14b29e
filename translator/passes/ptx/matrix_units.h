// A matrix product that is not NVIDIA's own comes as statements for AMD's matrix units, and then a
// loop that does the same through the warp's lanes. Only one of the two may run.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// With `may_use`, chooses between them at run time, and returns the processors whose units can do
// all of the kernel's products. Otherwise keeps the loop alone.
std::vector<std::string> choose_matrix_units(ir::Function* kernel, bool may_use);

// The first NVIDIA architecture that has all of the kernel's products, or 0 if it has none.
std::uint32_t matrix_architecture(ir::Function* kernel);

} // namespace cuport::passes
