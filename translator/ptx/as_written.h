// An `asm` statement that only NVIDIA's assembler understands.
#pragma once

#include "translator/ir/problem.h"
#include "translator/ptx/assembly.h"

namespace cuport::ptx {

// Calls a support function that holds the whole text. `refusal` has two lines: the place of the
// statement, and what is unknown in it.
void keep_as_written(Assembly assembly, const std::string& refusal, ir::Program& program,
                     ir::Block& out);

// Why only NVIDIA's devices can run a kernel, if it reaches such a statement.
std::optional<Problem> find_nvidia_only(ir::Function* kernel);

} // namespace cuport::ptx
