// CLBlast, loaded on first use, so that a program links with nothing but -ldl.
#pragma once

#include "libraries/blas/queue.h"
#include "support/forward.h"

#include <clblast_c.h>

namespace cuport::blas {

bool has_clblast();
// Throws if the library or the function is missing.
void* clblast_symbol(const char* name);
void check_clblast(CLBlastStatusCode status, const char* name);
// Lets go of the programs that CLBlast keeps, and with them of their contexts.
void clear_clblast_cache();

// Call before the first routine on a device. For some devices CLBlast before 1.6.3 has parameters
// with which its GEMM leaves its matrices.
void mend_clblast_parameters(cl_device_id device);

} // namespace cuport::blas
