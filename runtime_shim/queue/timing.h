// The observer that adds up the device's time by kernel and by library routine, while `cuport
// bench` runs the program.
//
// A command counts for the thread's open scope, or else as a transfer. Nothing waits, so the
// program runs as it always does.
#pragma once

namespace cuport::runtime {

// Installs it, if the log's variable is set.
void time_if_asked();

} // namespace cuport::runtime
