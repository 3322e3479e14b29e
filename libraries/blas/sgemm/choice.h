// Chooses the kernel and the schedule of an SGEMM, as those that the model expects to be fastest.
#pragma once

#include "libraries/blas/gemm/rule.h"
#include "libraries/blas/sgemm/schedule.h"

namespace cuport::blas {

// Packs what the method asks for, and divides the last round of tiles in the best way, as far as
// the limit on scratch allows. Throws if the call has too many tiles.
Job job_for(const Method& method, const Signature& call, const runtime::Capabilities& device);

// The measured kernels that the device can run, with each way to pack that was measured. None for
// most devices.
std::vector<Method> measured_methods(const Signature& call, const runtime::Capabilities& device);

// Of one or more methods.
Method fastest(const std::vector<Method>& methods, const Signature& call,
               const runtime::Capabilities& device);

} // namespace cuport::blas
