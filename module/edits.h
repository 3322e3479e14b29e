// A user's edit of what `cuport translate` wrote, put in the place of the translated kernels.
//
// Kernels are found by name. The host passes arguments as the translation says, so a kernel's
// parameters must keep their number, order and types. Anything else in the file may change.
#pragma once

#include "module/module.h"

#include <stdexcept>
#include <string_view>

namespace cuport::module {

// The kernels that give variables their initial values start so. A program has no need of them.
constexpr std::string_view kInitializerPrefix = "cuport_initialize_";

class EditError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

class EditedKernels {
public:
  // Both throw EditError. `path` is for messages.
  EditedKernels(std::string path, std::string_view text);
  static EditedKernels read(const std::string& path);

  const std::string& path() const { return path_; }
  std::vector<std::string> entries() const;
  // All of the file that bears on this kernel, without comments and indentation. Empty if the file
  // does not have the kernel.
  std::string code_for(const std::string& entry) const;
  // The bodies of the kernels that give initial values, likewise.
  std::string initial_values() const;

  // Whether the file has the kernel; if so, that is now its only form. Throws EditError if the
  // signature has changed.
  bool apply_to(Kernel& kernel) const;

private:
  struct Definition {
    std::string entry;
    std::string attributes;
    std::vector<std::string> parameters;
    std::size_t start = 0, body = 0, end = 0; // In the text. The body starts after its brace.
  };

  std::size_t read_kernel(const std::vector<std::string_view>& tokens, std::size_t at);
  std::string place(std::size_t offset) const;
  std::string without_kernels(std::size_t start, std::size_t end) const;

  std::string path_;
  std::string text_;
  std::vector<Definition> kernels_;
  bool is_for_sub_groups_ = false;
};

} // namespace cuport::module
