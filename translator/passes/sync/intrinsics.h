// Replaces each Intrinsic by the built-in or the support code that does it on one kind of device.
#pragma once

#include "module/module.h"
#include "translator/ir/program.h"

namespace cuport::passes {

void lower_intrinsics(ir::Program& program, ir::Function* kernel, module::Target target);

// The lane whose value a shuffle gives to the calling thread.
ir::Expr source_lane(const ir::Expr& shuffle);

} // namespace cuport::passes
