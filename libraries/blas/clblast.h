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
// with which its GEMM leaves its matrices, and so do the routines that are built on that.
void mend_clblast_parameters(cl_device_id device);

// CLBlast's batched GEMM for large matrices forgets offsets and strides where it needs no copy of
// an operand. This says whether a product in double precision is too small to get there.
bool is_small_for_clblast(cl_device_id device, Index m, Index n, Index k);

// Adds the queue and the event to its arguments, and throws if the routine fails.
template <class Function> class ClblastRoutine {
public:
  explicit ClblastRoutine(const char* name)
      : name_(name), function_(reinterpret_cast<Function*>(clblast_symbol(name))) {}

  template <class... Arguments> void operator()(Queue& queue, const Arguments&... arguments) {
    cl_command_queue handle = queue.handle();
    const bool builds = std::exchange(built_for_, queue.device().id) != queue.device().id;
    if (builds) mend_clblast_parameters(queue.device().id);
    if (builds) queue.begin_build();
    const CLBlastStatusCode status = function_(arguments..., &handle, nullptr);
    if (builds) queue.end_build();
    check_clblast(status, name_);
  }

private:
  const char* name_;
  Function* function_;
  cl_device_id built_for_ = nullptr;
};

} // namespace cuport::blas
