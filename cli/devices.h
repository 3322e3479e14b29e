// `cuport devices`: what is here and what it can do.
#pragma once

namespace cuport::cli {

// Returns the exit status: kCannotRun if programs would find no device.
int print_devices();

} // namespace cuport::cli
