// Runs the original program with a recorder in it, and hands out its launches as they happen.
//
// The program is either built with `cuport-cc --cuport-reference`, or by nvcc; for the second,
// pass the command through cuda::with_recorder first. It waits while the reader is busy.
#pragma once

#include "support/process.h"
#include "verify/capture/settings.h"
#include "verify/recording/recording.h"

namespace cuport::capture {

// Returns at the program's first launch, or at its end. The header gets the command's words and
// these modules. A crash or a hang is no exception: it shows in End. Dropping the source kills the
// program and all that it has started. Throws std::system_error if it cannot start.
//
// All processes that run `executable` are recorded, and a launch by any other is a failure. The
// default is what the first process to launch runs.
std::unique_ptr<recording::Source> run_original(support::Command command, const Settings& settings,
                                                std::vector<std::string> modules,
                                                std::string executable = "");

} // namespace cuport::capture
