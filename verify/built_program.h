// What cuport-cc has left in a program or a library: the translated modules.
#pragma once

#include <string>
#include <vector>

namespace cuport::verify {

struct BuiltProgram {
  std::string path;                 // With a slash, so that it is never looked for on the PATH.
  std::vector<std::string> modules; // Serialised, and without their CPU kernels.
  bool has_runtime = false;         // It holds or loads cuport's runtime.
  bool has_reference = false;       // There were CPU kernels.
  bool calls_cublas = false, calls_curand = false;

  // Adds the modules of a shared library that the program loads by itself.
  void add(const std::string& file);
};

// Reads the program, and the shared libraries that it names. Throws std::runtime_error.
BuiltProgram inspect_program(const std::string& path);

} // namespace cuport::verify
