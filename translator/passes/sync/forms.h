// Chooses how a kernel's barriers and warp operations are lowered, for each kind of device.
//
// CUDA lets threads exit before a barrier, meet at different barriers, and synchronise one warp
// alone. OpenCL allows none of these. NVIDIA's devices do them all the same; for the others, this
// picks the cheapest form that is provably right.
#pragma once

#include "module/module.h"
#include "translator/inspect/pass_runner.h"

namespace cuport::passes {

struct LoweredForm {
  module::Form form;      // Without parameters or source.
  ir::Function* function; // A copy, with its own callees, and without Intrinsics.
  bool synchronizes;      // It may even where the source does not, to keep lanes in step.
};

// In order of preference. The last is portable, and is lowered at least as far as `least`.
std::vector<LoweredForm> lower_to_forms(ir::Program& program, ir::Function* kernel,
                                        module::Lowering least, bool lanes_run_in_step,
                                        const inspect::PassRunner& runner);

} // namespace cuport::passes
