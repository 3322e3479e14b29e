// Carries out -ftz, which flushes subnormal floats and leaves doubles alone.
//
// The build option -cl-denorms-are-zero does just that on NVIDIA's and AMD's GPUs, but on a CPU it
// flushes doubles too. So a kernel that could notice is built there without it, and has each
// floating-point operation on floats wrapped: `ftz(ftz(a) * ftz(b))`.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// With `has_option` the whole kernel is under -ftz. Without, only the functions that say so are,
// on every device. Returns module::Form::flushes_floats, and leaves the functions flat.
bool flush_floats(ir::Program& program, ir::Function* kernel, bool has_option);

} // namespace cuport::passes
