// The command line that makes Clang read a source as nvcc would: its macros, its leniency, and
// cuport's headers in place of NVIDIA's.
#pragma once

#include "translator/frontend/source_options.h"

#include <cstdint>
#include <string>
#include <vector>

namespace cuport::frontend {

enum class Side : std::uint8_t { Device, Host };

// The CUDA release whose compiler and launch protocol cuport stands in for.
constexpr int kCudaMajor = 12;
constexpr int kCudaMinor = 0;

// Starts with the program's name. `action` says what to make: "-c", "-o", ...
std::vector<std::string> clang_command(const SourceOptions& source, Side side,
                                       const std::vector<std::string>& action);

// The macros that nvcc defines in every source, C and C++ ones included, as -D flags.
std::vector<std::string> nvcc_identity_flags();

// Those that it adds on both sides of a CUDA source.
std::vector<std::string> cuda_source_flags(const SourceOptions& source);

} // namespace cuport::frontend
