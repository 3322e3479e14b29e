// FP32-accurate products on mma.sync, for CUPORT_SGEMM=split on devices without wgmma.
// kernels/split_pack.cl and kernels/split_multiply.cl explain the method.
#pragma once

#include "libraries/blas/gemm/problem.h"

namespace cuport::blas {

bool can_split(const runtime::Capabilities& device);

// Whether the method is faster than FP32 on a product of this size.
bool is_worth_splitting(const Shape& shape, const runtime::Capabilities& device);

// Enqueues nothing and returns false if the scratch is over the limit or has no room.
bool multiply_split(Queue& queue, const Problem& problem);

} // namespace cuport::blas
