// One source's kernels for the CPU, loaded into the process.
//
// Module::reference holds a small shared library, or else the reason why there is none.
#pragma once

#include "reference/library/abi.h"
#include "runtime_shim/include/cuport/tools/reference.h"
#include "verify/recording/recording.h"

#include <map>

namespace cuport::reference {

struct LoadedKernel {
  recording::CalleePointer callee;
  const cuport_abi::Kernel* code = nullptr; // Null if it cannot run.
  std::string refusal;
};

class Image {
public:
  // The one of that call's source. It lives as long as the process.
  static Image& of(const KernelCall& call);

  explicit Image(const KernelCall& call);

  const LoadedKernel& kernel(std::string_view symbol);

  // For each of the image's variables, the program's of that name, or null.
  std::vector<const VariableFacts*> pair(std::span<const VariableFacts> variables) const;
  void* own_variable(std::size_t index) const { return contents_->variables[index].own; }

  // Its literals and constant tables, whose addresses a kernel may leave for a later one.
  const std::vector<recording::Allocation>& constants() const { return constants_; }

  // A replay starts from recorded memory, so it could never show that the translation gives a
  // variable a wrong initial value. This is the name of one such, or empty.
  const std::string& wrongly_initialised() const { return wrongly_initialised_; }

private:
  void load(std::string_view bytes);

  std::string source_file_, loaded_module_, refusal_, wrongly_initialised_;
  const cuport_abi::Image* contents_ = nullptr;
  std::vector<recording::Allocation> constants_;
  std::vector<std::size_t> positions_; // Of its variables, among the module's.
  std::map<std::string_view, LoadedKernel> kernels_;
};

} // namespace cuport::reference
