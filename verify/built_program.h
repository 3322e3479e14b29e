// What cuport-cc has left in a program or a library: the translated modules.
#pragma once

#include "module/module.h"

#include <set>
#include <string>
#include <vector>

namespace cuport::verify {

struct BuiltProgram {
  std::string path;                 // With a slash, so that it is never looked for on the PATH.
  std::vector<std::string> modules; // Serialised, and without their CPU kernels.
  bool has_runtime = false;         // It holds or loads cuport's runtime.
  bool has_own_modules = false;     // Not only those of cuport's libraries.
  bool has_reference = false;       // Its own modules had CPU kernels.
  std::set<std::string> libraries;  // Those whose modules it has, as -l names them.
  bool calls_cublas = false;

  // Adds the modules of a shared library or a module's file that the program loads by itself.
  void add(const std::string& file);
  void add_module(module::Module module);
};

bool is_module_file(const std::string& path); // By its name.

// Reads the program, and the shared libraries that it names. Throws std::runtime_error.
BuiltProgram inspect_program(const std::string& path);

} // namespace cuport::verify
