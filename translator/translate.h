// The translator's front door: one CUDA source in, a module and readable OpenCL C out.
//
// A construct that cannot be translated costs only the kernels that reach it. They are listed in
// `problems`, left out of `opencl`, and carry the message in the module.
#pragma once

#include "module/module.h"
#include "translator/frontend/source_options.h"
#include "translator/problem.h"

#include <optional>
#include <string>
#include <vector>

namespace cuport {
namespace ir {
struct Unit;
} // namespace ir

struct TranslateOptions {
  std::string builtins_folder; // Holds the support code, as .cl files.
  bool contract = true;        // nvcc's -fmad.
  module::BuildSettings settings;
  // The devices that Translation::opencl is written for.
  module::Target target = module::Target::Portable;
  // Lower portable forms at least this far, where a kernel synchronises at all.
  module::Lowering least_lowering = module::Lowering::AsWritten;
  std::string dump_ir_after; // A pass's name: print the IR to standard error after it.
  std::string attachment;    // Under -rdc, it is stored with the device code.
};

struct Translation {
  module::Module module;
  std::string opencl;
  std::vector<Problem> problems;
  std::string stored; // Under -rdc, the device code for the link: see link/object.h.
  // Its kernels reach other files, so only the link can give them forms, and write `opencl`.
  bool waits = false;
};

// Empty if the source is not valid CUDA; Clang's messages are then on standard error.
std::optional<Translation> translate(const frontend::SourceOptions& source,
                                     const TranslateOptions& options);

// The second half of that. It adds the unit's kernels to `module`, which has the variables.
Translation translate_kernels(ir::Unit& unit, module::Module module,
                              const TranslateOptions& options);

} // namespace cuport
