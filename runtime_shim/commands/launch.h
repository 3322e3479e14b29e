// Turns a kernel's launch into an NDRange, building what it needs first.
#pragma once

#include "runtime_shim/commands/command.h"
#include "runtime_shim/kernels/arguments.h"

#include <span>

namespace cuport::runtime {

inline LaunchShape shape_of(dim3 grid, dim3 block, std::size_t dynamic_shared) {
  return {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, dynamic_shared};
}

// Throws unless the kernel may be launched so.
LoadedKernel& launchable(Device& device, const void* stub, const LaunchShape& shape);

class Launch final : public Command {
public:
  // Throws unless the kernel may be launched so.
  Launch(Device& device, const void* stub, const LaunchShape& shape, void* const* arguments);
  // For a kernel from launchable().
  Launch(const void* stub, LoadedKernel& kernel, const LaunchShape& shape, void* const* arguments)
      : stub_(stub), kernel_(kernel), shape_(shape), values_(kernel, arguments) {}

  void run(Queue& queue) const override;
  // Without its arguments.
  std::optional<cudaGraphNodeParams> as_node() const override;

  // Throws unless the launch can have it.
  void check_attribute(const cudaLaunchAttribute& attribute) const;
  std::vector<std::span<const std::byte>> arguments() const;
  // Does ahead of time what the first run is likely to need. Gives the lock up.
  void build() const;

  // Takes a launch of no blocks all the way to the driver, if the kernel has been built.
  static void rehearse(const void* stub, Queue& queue);

private:
  // A graph's nodes come this way. False if nothing was launched.
  bool repeats(Queue& queue) const;

  const void* stub_;
  LoadedKernel& kernel_;
  LaunchShape shape_;
  ArgumentValues values_;
};

} // namespace cuport::runtime
