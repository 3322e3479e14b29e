// Removes recursion, which OpenCL forbids.
//
// Functions that call one another in a cycle become pieces of one loop, with a stack of frames in
// private memory. A call saves the caller's variables and the piece to go on with. Variables whose
// addresses are taken live in the frame. The runtime sets the stack's size when it builds the
// kernel.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

// Keep one for all kernels of a module, since they share functions.
class RecursionRemover {
public:
  explicit RecursionRemover(ir::Program& program) : program_(program) {}

  // Whether the kernel needs a stack. `overflow` is called when that is full, and stops the kernel.
  bool run(ir::Function* kernel, ir::Function* overflow);

private:
  ir::Program& program_;
  std::set<const ir::Function*> with_stacks_;
};

} // namespace cuport::passes
