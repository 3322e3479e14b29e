// The typed family's methods for a device that has not been tuned.
#pragma once

#include "libraries/blas/gemm/rule.h"

namespace cuport::blas {

// A few that between them suit any shape, with the one that should be fastest on this call first.
// They use the device's matrix units if it has them for the type, unless `portable` forbids it.
std::vector<Method> typed_methods(const Signature& call, bool portable,
                                  const runtime::Capabilities& device);

} // namespace cuport::blas
