// One source of an exported project, with all that was learned by compiling it.
#pragma once

#include "cli/cc/project/sources.h"
#include "cli/cc/toolkit.h"
#include "translator/host/host_side.h"

namespace cuport::driver {

struct ExportUnit {
  ProjectSource source;
  Request request; // With the source's own flags, and with absolute paths.
  Language language = Language::Cuda;
  // All paths are absolute. A C or C++ source has only `files`, without their includes, and
  // `headers`.
  host::HostSide side;
  Words host_side_flags;
  Translation translation;
};

// Messages go to standard error. Empty if a source has errors. Throws UsageError.
std::optional<std::vector<ExportUnit>> read_units(const Request& request, const Toolkit& toolkit);

} // namespace cuport::driver
