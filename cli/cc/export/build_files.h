// The CMakeLists.txt and the README of an exported project.
#pragma once

#include "cli/cc/export/tree.h"

namespace cuport::driver {

struct PlacedUnit {
  const ExportUnit* unit = nullptr;
  std::string path;    // Of its source, in the project.
  std::string kernels; // The NAME of kernels/NAME.cl, for a CUDA source.
  std::string program; // Set if it defines main.
};

// `libraries` are the folders of the runtime's libraries/ that the sources use. Throws UsageError
// for a path or a flag that CMake cannot hold.
std::string cmake_lists(const std::vector<PlacedUnit>& units, const SourceTree& tree,
                        const Words& libraries);

std::string readme(const std::vector<PlacedUnit>& units);

} // namespace cuport::driver
