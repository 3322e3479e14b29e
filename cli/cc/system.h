// What a build needs from the operating system: other programs, files and scratch space.
#pragma once

#include "cli/cc/request.h"
#include "support/draft.h"
#include "support/temporary_folder.h"

#include <string_view>

namespace cuport::driver {

// Runs the program directly, with no shell, and returns its exit status.
// Throws UsageError if it cannot start or is killed.
int run_program(const Words& command);

// What a program prints. Empty if it cannot start or fails.
std::string output_of(const Words& command);
std::string first_line_from(const Words& command);

// For people and CMake to read; never run.
std::string display(const Words& command);

// The file appears whole or not at all; "-" is standard output. Throws UsageError.
void write_file(const std::string& path, std::string_view contents);

// A file that another program writes, and that appears whole or not at all.
class BuildProduct {
public:
  // A link, a device or a pipe is written in place, and stays what it is.
  explicit BuildProduct(std::string path);

  const std::string& path() const { return path_; } // Where to write it.
  void keep() const;                                // Throws std::system_error.

private:
  std::string path_;
  std::optional<support::Draft> draft_;
  std::optional<support::OnSignal> removal_;
};

// Temporary files, which go away with this object or when a signal ends the process. They have a
// private folder, since a compiler looks for headers beside the file that it reads.
class ScratchFiles {
public:
  // An unused path that ends in `name`. Throws std::system_error.
  std::string new_file(const std::string& name);
  void remove_all() { folder_.reset(); }

private:
  std::optional<support::TemporaryFolder> folder_;
  unsigned count_ = 0;
};

// Replaces this process with the program at `path`, which may be one of the scratch files.
// `command` starts with the name that it is to see as its own. Throws UsageError.
[[noreturn]] void become_program(const std::string& path, Words command, ScratchFiles& scratch);

} // namespace cuport::driver
