// cuFFT's transforms over host memory, by Eigen and in double precision.
#pragma once

#include "runtime_shim/include/cuport/tools/fft_call.h"
#include "runtime_shim/include/cuport/tools/reference.h"

#include <cublas_api.h>

namespace cuport::reference {

// Refuses an array that does not lie within one allocation.
cublasStatus_t transform(const fft::Call& call, const AddressSpace& address_space);

} // namespace cuport::reference
