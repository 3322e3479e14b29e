// The solution of triangular systems, for the routines that are built on it.
#pragma once

#include "libraries/blas/api/call.h"

namespace cuport::blas {

// Overwrites b with the x of a x = b, for each of its batch. `a` is a triangle.
void solve(Call& call, const View& a, const View& b);

} // namespace cuport::blas
