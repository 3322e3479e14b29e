// cuBLASLt's product of 8-bit floats. Halves hold them exactly, so the kernels for halves do it.
#pragma once

#include "libraries/blas/api/product.h"

namespace cuport::blas {

struct Fp8Scales {
  Scalar a, b, c, d;
  View amax; // If it has memory, it gets the largest magnitude of the result, before `d` scales it.
};

// The factors must be as libraries::check_fp8 demands, with k running down their columns.
void multiply_fp8(Call& call, const Multiplication& product, const Fp8Scales& scales);

} // namespace cuport::blas
