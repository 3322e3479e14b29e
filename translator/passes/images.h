// Lets a kernel read its textures through the device's images.
//
// OpenCL takes an image only as a kernel's parameter, so this works where every handle that is
// sampled comes straight from a parameter. The shim uses the result for the launches in which each
// of those textures has an image, and the original kernel for the others.
#pragma once

#include "module/module.h"
#include "translator/ir/program.h"

namespace cuport::passes {

// A copy of a finished kernel with an image and a sampler for each such handle, or null.
// `parameters` describes the kernel's parameters, and gains the new ones if there is a copy.
ir::Function* with_images(ir::Program& program, ir::Function* kernel, bool stores_beyond_parameters,
                          std::vector<module::Parameter>& parameters);

} // namespace cuport::passes
