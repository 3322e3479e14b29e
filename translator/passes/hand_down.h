// Replaces the variables that OpenCL C 1.2 allows nowhere but in a kernel.
//
// Shared variables are declared at the kernel's top level. Dynamic shared memory and the module's
// variables become its trailing parameters. Each function gets a pointer to those that it reaches.
#pragma once

#include "module/module.h"
#include "translator/ir/program.h"

namespace cuport::passes {

// Returns the kind and index of each parameter that the kernel gained.
std::vector<module::Parameter> hand_down_variables(ir::Program& program, ir::Function* kernel);

// The bytes of the static shared variables that a kernel reaches.
std::uint64_t static_shared_bytes(ir::Function* kernel);

} // namespace cuport::passes
