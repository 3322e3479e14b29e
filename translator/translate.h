// The translator's front door: one CUDA source in, a module and readable OpenCL C out.
//
// A construct that cannot be translated costs only the kernels that reach it. They are listed in
// `problems`, left out of `opencl`, and carry the message in the module.
#pragma once

#include "translator/frontend/parse_device.h"
#include "translator/ir/problem.h"
#include "translator/options.h"

#include <optional>
#include <string>
#include <vector>

namespace cuport {
namespace ir {
struct Unit;
} // namespace ir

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
                                     const TranslateOptions& options,
                                     const frontend::DeviceObserver& observer = {});

// The second half of that. It adds the unit's kernels to `module`, which has the variables.
Translation translate_kernels(ir::Unit& unit, module::Module module,
                              const TranslateOptions& options);

} // namespace cuport
