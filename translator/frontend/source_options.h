// How to read one CUDA source: what the device pass and the host pass must agree on.
#pragma once

#include <string>
#include <vector>

namespace cuport::frontend {

struct SourceOptions {
  std::string path;
  std::string include_folder;           // cuport's CUDA-compatible headers.
  std::vector<std::string> clang_flags; // -I, -D, -std and the like, in Clang's spelling.
  unsigned architecture = 700;          // The value of __CUDA_ARCH__.
  bool fast_math = false;               // Defines __USE_FAST_MATH__ in the device pass.
  bool relocatable = false;             // nvcc's -rdc=true.
};

// Letters and digits that no other source of a program has.
std::string source_identity(const SourceOptions& source);

// Under -rdc, what makes the symbols that are private to this source unique. Otherwise empty.
std::string private_prefix(const SourceOptions& source);

} // namespace cuport::frontend
