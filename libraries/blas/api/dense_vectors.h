// The usual case of axpy and dot, which has kernels with wide loads and few arguments.
#pragma once

#include "libraries/blas/api/call.h"

namespace cuport::blas {

// Each returns false, and has enqueued nothing, unless the vectors are real and aligned. They have
// one type, increments of 1, and at least one element.
bool dense_axpy(Call& call, Index n, Pointer alpha, Pointer x, Pointer y);
// Waits.
bool dense_dot_on_host(Call& call, Index n, Pointer x, Pointer y, void* result);
// The first step of kernels/routines/reduce.cl. Lowers `groups` to as many as it took.
bool start_dense_dot(Call& call, Index n, Pointer x, Pointer y, Index& groups, cl_mem scratch);

Program dense_vectors_program(StreamQueue& queue);

} // namespace cuport::blas
