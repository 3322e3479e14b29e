// The general product, for the routines that are built on it.
#pragma once

#include "libraries/blas/api/call.h"
#include "libraries/blas/sgemm/problem.h"

namespace cuport::blas {

// The views are of the matrices as they are stored, and c's gives the size of the batch.
void multiply(Call& call, const Shape& shape, float alpha, const View& a, const View& b, float beta,
              const View& c);
void multiply(Call& call, const Shape& shape, double alpha, const View& a, const View& b,
              double beta, const View& c);

} // namespace cuport::blas
