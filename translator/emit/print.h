// Prints kernels, and exactly what they use, as OpenCL C 1.2.
#pragma once

#include "module/module.h"
#include "translator/emit/support.h"
#include "translator/ir/program.h"

namespace cuport::emit {

struct PrintOptions {
  const Support& support;
  bool contract = true; // nvcc's -fmad.
  // The kernel's doubles only widen floats or fill structs, so a device may do without them.
  bool spares_doubles = false;
};

// A file that builds alone, with the support code last. Kernels keep their names, which must be
// legal and distinct.
std::string print_file(const std::vector<ir::Function*>& kernels, const PrintOptions& options);

// Fills in the source of a form, what it does, and the names and types of its parameters.
void print_form(ir::Function* kernel, const PrintOptions& options, module::Form& form);

} // namespace cuport::emit
