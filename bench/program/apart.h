// Does a job in a copy of this process. An OpenCL driver never lets go of its threads or of the
// device's memory, and the process that times programs must hold neither.
#pragma once

#include "support/process.h"

#include <functional>

namespace cuport::bench {

// The text is what the job returned. If the job throws, this throws std::runtime_error with the
// same message. If it crashes, the status says so. Call it only while there is one thread.
support::Output run_apart(const std::function<std::string()>& job);

} // namespace cuport::bench
