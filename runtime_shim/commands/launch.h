// Turns a kernel's launch into an NDRange, building what it needs first.
#pragma once

#include "runtime_shim/commands/command.h"
#include "runtime_shim/kernels/arguments.h"

namespace cuport::runtime {

class Launch final : public Command {
public:
  Launch(LoadedKernel& kernel, const LaunchShape& shape, void* const* arguments)
      : kernel_(kernel), shape_(shape), values_(kernel.kernel(), arguments) {}

  void run(Queue& queue) const override;

private:
  LoadedKernel& kernel_;
  LaunchShape shape_; // It has passed check_shape.
  ArgumentValues values_;
};

} // namespace cuport::runtime
