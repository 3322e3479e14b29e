// Moves constant data to global memory where its address may outlive the kernel.
//
// A __constant address means nothing to the next kernel or to the host, and each kernel has its own
// copy of a string literal or a table. So one whose address is stored, or is compared with an
// address from outside, is reached as a __device__ variable of the module.
#pragma once

#include "module/module.h"
#include "translator/passes/spaces/flows.h"

namespace cuport::passes {

// Keep one for all kernels of a module, so that they agree on the addresses.
class ConstantPublisher {
public:
  ConstantPublisher(ir::Program& program, std::vector<module::Variable>& variables)
      : program_(program), variables_(variables) {}

  // Whether the kernel has changed, which leaves `flows` out of date.
  bool publish(ir::Function* kernel, Flows& flows);

private:
  // `table` is null for a string.
  std::uint32_t index_of(const ir::Variable* table, const ir::Expr& value);

  ir::Program& program_;
  std::vector<module::Variable>& variables_;
  std::map<std::pair<const ir::Variable*, std::string>, std::uint32_t> indices_;
};

} // namespace cuport::passes
