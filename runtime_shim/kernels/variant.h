// One way of building a kernel: a form, and what is fixed in it. Knows no device, only its
// capabilities.
#pragma once

#include "module/module.h"
#include "runtime_shim/device/capabilities.h"

#include <array>
#include <string>
#include <vector>

namespace cuport::runtime {

using Shape = std::array<std::size_t, 3>;

inline std::size_t count_of(const Shape& shape) { return shape[0] * shape[1] * shape[2]; }

// What CUPORT_SPECIALIZE takes from a launch. Numbers are positions among the form's parameters.
struct Specialization {
  std::vector<std::uint32_t> restricted;
  std::vector<std::uint32_t> aligned; // To module::kVectorAlignment.
  std::vector<std::pair<std::uint32_t, std::uint64_t>> constants;
  bool fixes_block = false;
  Shape grid{}; // Zero if any grid may run it.

  bool operator==(const Specialization&) const = default;
};

struct Variant {
  const module::Form* form = nullptr;
  Shape block{}; // Zero if any block may run it.
  // Not zero if dynamic shared memory is a static array of this size, and no parameter.
  std::size_t static_dynamic_bytes = 0;
  // Pointer parameters that take their address as a number, past the driver's checks.
  std::vector<std::uint32_t> unchecked;
  // Those of them that are `restrict`, which only a pointer parameter can be. They take an address
  // that the driver accepts, and a new last parameter takes the distance from there.
  std::vector<std::uint32_t> rebased;
  unsigned register_limit = 0; // From tighter_register_limit, or 0.
  bool spreads_warps = false;  // Each warp gets a wavefront of 64 lanes to itself.
  // The host shares no memory that the launch reaches. In such memory, AMD's instructions for
  // floating-point atomics would do nothing.
  bool in_coarse_memory = false;
  std::size_t stack_bytes = 0;     // Not zero if a recursive kernel needs more than the default.
  std::vector<std::uint32_t> bank; // See commands/constant_bank.h.
  Specialization specialization;

  bool operator==(const Variant&) const = default;
};

// Whether the kernel tells stalls.h of its waits.
inline bool is_watched(const module::Kernel& kernel, const Capabilities& device) {
  return kernel.notes_waits && device.quirks.runs_on_threads;
}

// The work-group that runs a block.
Shape group_of(const Variant& variant, const Shape& block);

// The most registers with which __launch_bounds__ holds on NVIDIA. Unless the bounds ask for a
// number of blocks, `options_of` leaves this limit out, and only a build that passes it is made
// again.
unsigned registers_within_bounds(const module::Kernel& kernel);

// How many blocks an NVIDIA processor has the registers for.
std::size_t blocks_by_registers(std::size_t registers, std::size_t threads);

// NVIDIA's OpenCL compiler often takes more registers than nvcc. Where that leaves few threads
// resident, this is a limit worth trying, which lets in one more block. Otherwise it is 0.
unsigned tighter_register_limit(std::size_t registers, std::size_t threads);

std::string source_of(const Variant& variant, const module::Kernel& kernel,
                      const module::BuildSettings& settings, const Capabilities& device);

// Without those for sub-groups.
std::string options_of(const Variant& variant, const module::Kernel& kernel,
                       const module::BuildSettings& settings, const Capabilities& device);

// For people: "portable form, as written, blocks of 16x16x1".
std::string describe(const Variant& variant);

} // namespace cuport::runtime
