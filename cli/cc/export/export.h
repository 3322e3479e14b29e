// `cuport export`: writes a project that builds without cuport, Clang or CUDA.
#pragma once

#include "cli/cc/request.h"
#include "cli/cc/toolkit.h"

namespace cuport::driver {

// Returns the exit status. Nothing is written if a source has errors. Throws UsageError.
int export_project(const Request& request, const Toolkit& toolkit);

} // namespace cuport::driver
