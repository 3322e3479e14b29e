// Carries out a request: translates and compiles each source, then links what was asked for.
#pragma once

#include "translator/driver/request.h"
#include "translator/driver/toolkit.h"

namespace cuport::driver {

constexpr int kSuccess = 0;
constexpr int kRefused = 1;
constexpr int kCannotRun = 2;

// Returns the exit status. Throws UsageError.
int build(const Request& request, const Toolkit& toolkit);

} // namespace cuport::driver
