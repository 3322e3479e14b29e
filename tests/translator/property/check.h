// Compares what a device makes of each translated kernel with its Expectation.
#pragma once

#include "tests/translator/property/launch.h"

#include <functional>
#include <string>

namespace cuport::property {

// From the arguments KERNELS.cl EXPECTED BLOCK_X BLOCK_Y VARIANT, where VARIANT is empty, "nvidia",
// "amd", or the size of a sub-group.
struct Job {
  Job(int argc, char** argv);

  bool uses_sub_groups() const { return variant == "32" || variant == "64"; }

  std::string source_path;
  std::string source;
  std::string expected_path;
  std::size_t x;
  std::size_t y;
  std::string variant;
};

// Returns false to pass over a kernel.
using Launch =
    std::function<bool(const std::string& kernel, std::size_t x, std::size_t y, Output& output)>;

// Returns the exit status.
int check_each(const Job& job, const std::string& device, const Launch& launch);

} // namespace cuport::property
