// The preprocessor alone, for -E and for Make rules.
#pragma once

#include "translator/frontend/source_options.h"

namespace cuport::frontend {

// `flags` say what it writes, and where: -E, -M, -o, -MF, ...
bool preprocess_host(const SourceOptions& source, const std::vector<std::string>& flags);

// Whether the host's side includes a header of Thrust, CUB or libcu++. It prints nothing.
bool includes_cccl(const SourceOptions& source);

} // namespace cuport::frontend
