// Keeps the initial values of __device__ and __constant__ variables in a file of OpenCL C.
//
// OpenCL C 1.2 has no such variables, so kernels take them as buffers. Each variable that does not
// start at zero gets a kernel which fills its buffer:
//
//   __constant float weights_initial[3] = {0.25f, 0.5f, 0.25f};
//   __kernel void cuport_initialize_weights(__global float* weights) { ... }
#pragma once

#include "module/module.h"
#include "translator/ir/program.h"

#include <map>

namespace cuport::passes {

// `elements` has what kernels take a pointer to, for the index of each variable that is wanted. The
// variables that those point to are covered too.
std::vector<ir::Function*>
make_initializers(ir::Program& program, const std::vector<module::Variable>& variables,
                  const std::map<std::uint32_t, const ir::Type*>& elements);

} // namespace cuport::passes
