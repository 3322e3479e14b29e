// Compiles a source's kernels for the CPU, so that `cuport verify` has an original to compare with.
//
//   source -> Clang's device pass and code generator -> LLVM IR -> the passes of passes.h -> object
//
// Nothing of the translator's lowering takes part, or the two would share their faults. A kernel
// that cannot run on the CPU stays in the object with the reason.
#pragma once

#include "translator/frontend/source_options.h"

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cuport::reference {

// No kernel of the source can be compiled.
class CompileError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

struct SourceSettings {
  std::string library_folder; // Holds library.cuh.
  bool contract = true;       // nvcc's -fmad.
};

// The device code as LLVM's bitcode.
std::string generate(const frontend::SourceOptions& source, const SourceSettings& settings);

struct ImageSettings {
  bool flush_denormals = false;
  bool any_processor = false; // Otherwise it may need fused multiply-add, if this machine has it.
};

// An object file that defines a cuport_abi::Image of the first source's kernels. They may call into
// the other sources.
std::string compile(const std::vector<std::string_view>& bitcode, const ImageSettings& settings);

} // namespace cuport::reference
