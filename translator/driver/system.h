// What a build needs from the operating system: other programs, files and a scratch folder.
#pragma once

#include "translator/driver/request.h"

#include <string_view>

namespace cuport::driver {

// Runs the program directly, with no shell, and returns its exit status.
// Throws UsageError if it cannot start or is killed.
int run_program(const Words& command);

// For people and CMake to read; never run.
std::string display(const Words& command);

// The file appears whole or not at all; "-" is standard output. Throws UsageError.
void write_file(const std::string& path, std::string_view contents);

class ScratchFolder {
public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  // A path that no other call returns, and that ends in `name`.
  std::string new_file(const std::string& name);

private:
  std::string path_;
  int files_ = 0;
};

} // namespace cuport::driver
