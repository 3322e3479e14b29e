// The usual case of axpy and dot, which has kernels with wide loads and few arguments.
#pragma once

#include "libraries/blas/api/call.h"

namespace cuport::blas {

// Each returns false, and has enqueued nothing, unless the vectors are aligned and of a type that
// it has a kernel for. They have
// one type, increments of 1, and at least one element.
bool dense_axpy(Call& call, Index n, Pointer alpha, Pointer x, Pointer y);
bool dense_dot(Call& call, Index n, Pointer x, Pointer y, Pointer result);

Program dense_vectors_program(StreamQueue& queue);

} // namespace cuport::blas
