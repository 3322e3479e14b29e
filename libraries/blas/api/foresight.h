// Builds kernels when a handle is made, so that a program's own clocks do not see it.
#pragma once

#include "libraries/blas/api/call.h"

namespace cuport::blas {

// Those of the routines that the program is linked with, as far as they do not depend on sizes,
// and those that its earlier runs needed.
void build_foreseen_kernels(Call& call);

// Builds those that the current device lacks, on all processors.
void build_ahead(const std::vector<Program>& programs);

} // namespace cuport::blas
