// A kernel's own parameters: what the shim must know of them, and how OpenCL may receive them.
#pragma once

#include "module/module.h"
#include "translator/ir/program.h"

namespace cuport::passes {

// `knows_writers` says that what the kernel reads changes only through its own parameters and
// variables. `talks` is what talks_to_other_threads says. The result lacks names and types, which
// the printer adds.
std::vector<module::Parameter> describe_parameters(const ir::Function& kernel, bool knows_writers,
                                                   bool talks);

// OpenCL refuses a bool, a pointer to a pointer, and a struct with a bool or a pointer in it.
// Each such parameter arrives as the same bytes under another type, and is copied to a variable.
// So is a struct that the kernel changes. One that holds an array and is only read stays in place.
void legalize_parameters(ir::Program& program, ir::Function& kernel);

} // namespace cuport::passes
