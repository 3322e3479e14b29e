// cuBLAS's routines as plain loops over host memory. Sums are taken in double precision.
#pragma once

#include "libraries/routines.h"
#include "runtime_shim/include/cuport/tools/reference.h"

#include <cublas_api.h>

namespace cuport::reference::blas {

// `arguments` point to the values of the parameters after the handle.
cublasStatus_t call(const libraries::Routine& routine, const void* const* arguments,
                    const AddressSpace& address_space);

} // namespace cuport::reference::blas
