// The host side of a CUDA source: an object file that carries the translated module, registers it
// at start-up and launches its kernels through the shim.
#pragma once

#include "translator/frontend/source_options.h"

#include <string>
#include <vector>

namespace cuport::frontend {

// What an object file carries of its device code.
struct DeviceCode {
  std::string module_file;   // Holds a serialised module.
  std::string module_symbol; // If set, the device link defines it, and it replaces that module.
  std::string section;       // Under -rdc, this section gets `stored`.
  std::string_view stored;
};

// `flags` are for this pass alone, such as -MD.
// Returns false, and writes nothing, if there were errors; they are then on standard error.
bool compile_host(const SourceOptions& source, const std::vector<std::string>& flags,
                  const DeviceCode& code, const std::string& object_file);

// Runs the preprocessor alone. `flags` say what it writes, and where: -E, -M, -o, -MF, ...
bool preprocess_host(const SourceOptions& source, const std::vector<std::string>& flags);

} // namespace cuport::frontend
