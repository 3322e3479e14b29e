// `cuport translate` for several sources, or for a build's compile_commands.json.
//
// Each source is translated in a process of its own, so nothing that goes wrong with one stops the
// others. Sources with -rdc are then linked. A summary ranks what blocks the rest.
#pragma once

#include "cli/cc/request.h"
#include "cli/cc/toolkit.h"

namespace cuport::driver {

// Whether the request is to translate more than one source into one file.
bool is_project(const Request& request);

// Returns the exit status. Throws UsageError.
int translate_project(const Request& request, const Toolkit& toolkit);

} // namespace cuport::driver
