// What may vary in a translation, once the source is parsed.
#pragma once

#include "module/module.h"

namespace cuport {

struct TranslateOptions {
  std::string builtins_folder; // Holds the support code, as .cl files.
  bool contract = true;        // nvcc's -fmad.
  module::BuildSettings settings;
  // The devices that Translation::opencl is written for.
  module::Target target = module::Target::Portable;
  // Lower portable forms at least this far, where a kernel synchronises at all.
  module::Lowering least_lowering = module::Lowering::AsWritten;
  // Whether a kernel may rely on a warp's lanes running in step, with no barrier or volatile.
  bool lanes_run_in_step = true;
  // A pass's name, or "all": print the IR to standard error there.
  std::string dump_ir_before, dump_ir_after;
  std::string attachment; // Under -rdc, it is stored with the device code.
};

} // namespace cuport
