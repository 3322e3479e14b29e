// Replays a call of cuSPARSE, with the stages that prepare it.
#pragma once

#include "libraries/routines.h"

namespace cuport::replay {

// Gives a cusparseStatus_t.
int call_sparse(const libraries::Routine& routine, libraries::Arguments arguments,
                bool scalars_on_device);

} // namespace cuport::replay
