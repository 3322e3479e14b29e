// Where cuport's headers, libraries and support code lie: beside the folder that holds cuport-cc.
//
// Build files often name an installed CUDA Toolkit as well. Its headers and libraries must not get
// into a program that runs on the shim, so its folders are searched after cuport's.
#pragma once

#include "cli/cc/request.h"

namespace cuport::driver {

struct Toolkit {
  std::string root;
  std::string include_folder;
  std::string library_folder;
  std::string builtins_folder;
};

// Throws UsageError if this program was moved away from the rest.
Toolkit find_toolkit(const char* program_name);

// NVIDIA's, or those of any copy of cuport.
bool holds_cuda_headers(const std::string& folder);

// Whether `flag` is an -l for one of NVIDIA's libraries, and for one that cuport has no stand-in
// for.
bool is_cuda_library(const std::string& flag);
bool is_missing_cuda_library(const Toolkit& toolkit, const std::string& flag);

// The "#$ NAME=value" lines that open nvcc's verbose output. CMake reads them.
std::string describe(const Toolkit& toolkit);

} // namespace cuport::driver
