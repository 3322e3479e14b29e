// Makes what a node does from the parameters that a program gives for it.
#pragma once

#include "runtime_shim/streams/graph.h"

namespace cuport::runtime {

// Kernels, copies and calls go to the current device. May give the lock up.
Operation operation_of(const cudaGraphNodeParams& parameters);

// As queries give them. What they point to is the node's, and is good until the next query.
cudaGraphNodeParams shown_parameters(Node& node);

} // namespace cuport::runtime
