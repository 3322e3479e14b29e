// The usual case of axpy and dot, which has kernels with wide loads and few arguments.
#pragma once

#include "libraries/blas/api/call.h"

namespace cuport::blas {

// Whether the functions below take these vectors, which have one type and one length.
bool are_dense_vectors(Call& call, const View& x, const View& y);

void dense_axpy(Call& call, const Scalar& alpha, const View& x, const View& y);

// The first step of kernels/routines/reduce.cl, with at most `groups` work-groups. Returns how many
// it took.
Index start_dense_dot(Call& call, const View& x, const View& y, Index groups, cl_mem scratch);
// In place of the second step, if that scratch memory was the queue's results. Waits.
void finish_dense_dot(Call& call, int type, Index groups, void* on_host);

Program dense_vectors_program(const runtime::Capabilities& device);

} // namespace cuport::blas
