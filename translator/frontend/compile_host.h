// The host side of a CUDA source: an object file that carries the translated module, registers it
// at start-up and launches its kernels through the shim.
#pragma once

#include "translator/frontend/source_options.h"

#include <string>
#include <vector>

namespace cuport::frontend {

// `module_file` holds a serialised module. `flags` are for this pass alone, such as -MD.
// Returns false, and writes nothing, if there were errors; they are then on standard error.
bool compile_host(const SourceOptions& source, const std::vector<std::string>& flags,
                  const std::string& module_file, const std::string& object_file);

// Runs the preprocessor alone. `flags` say what it writes, and where: -E, -M, -o, -MF, ...
bool preprocess_host(const SourceOptions& source, const std::vector<std::string>& flags);

} // namespace cuport::frontend
