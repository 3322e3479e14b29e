// Carries out a request: translates and compiles each source, then links what was asked for.
#pragma once

#include "cli/cc/request.h"
#include "cli/cc/toolkit.h"
#include "cli/status.h"

namespace cuport::driver {

// Returns the exit status. Throws UsageError.
int build(const Request& request, const Toolkit& toolkit);

} // namespace cuport::driver
