// The default method for a product whose B is one column.
#pragma once

#include "libraries/blas/gemm/rule.h"

namespace cuport::blas {

// With `portable`, in plain OpenCL C.
Method vector_method(const Signature& call, bool portable, const runtime::Capabilities& device);

} // namespace cuport::blas
