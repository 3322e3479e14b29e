// Takes every thread through every barrier and warp operation, with a flag for those that count.
//
//   if (i >= n) return;            bool active = true;
//   s[i] = 1;                      if (i >= n) active = false;
//   __syncthreads();       to      if (active) s[i] = 1;
//   out[i] = s[0];                 barrier(...);
//                                  if (active) out[i] = s[0];
//
// A loop goes round while any thread is still in it. Warp operations gain the flag as their last
// operand. Code that all threads reach stays as it is.
#pragma once

#include "translator/passes/sync/divergence.h"

namespace cuport::passes {

// Returns a copy. With `throughout`, uniform code is put under the flag too.
ir::Function* with_active_flag(ir::Program& program, const ir::Function& kernel,
                               const Divergence& divergence, bool throughout);

} // namespace cuport::passes
