// Reaches the components of a vector in memory through a pointer to scalars.
//
// OpenCL forbids `&v.y`. It also stores `p[i].y` by loading and storing the whole vector, which
// would undo what other threads store to the other components.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

void address_vector_components(ir::Function& function);

} // namespace cuport::passes
