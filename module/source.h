// Joins the pieces of a Form into OpenCL C that builds alone.
#pragma once

#include "module/module.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace cuport::module {

using GroupSize = std::array<std::size_t, 3>;

// Enough for the widest load that a GPU has.
constexpr std::uint64_t kVectorAlignment = 16;

// With a bank, a program also has this kernel. It takes each variable's address as a ulong, and
// each work-item copies four bytes of each.
constexpr const char* kBankFiller = "__cuport_fill_bank";

// What one build of a form fixes or changes. Numbers are positions among the form's parameters.
struct BuildParameters {
  std::optional<GroupSize> required_group; // The only size that the kernel is launched with.
  std::optional<GroupSize> constant_group; // What get_local_size gives.
  std::optional<GroupSize> group_counts;   // The only grid that it is launched with.
  // Groups are twice as wide as constant_group, and every other run of 32 items leaves at once.
  bool spreads_warps = false;
  std::string sub_group_attribute; // How the device is asked for a size of sub-group.
  unsigned least_waves = 0;        // For AMD's compiler to fit on each SIMD unit, or 0.
  std::vector<std::uint32_t> restricted;
  std::vector<std::uint32_t> aligned; // Pointers that are multiples of kVectorAlignment.
  std::vector<std::pair<std::uint32_t, std::uint64_t>> constants;
  std::vector<std::uint32_t> as_numbers; // Pointers that arrive as a ulong.
  // Pointers that arrive as a base, to which a new last parameter adds a distance in bytes. This
  // overrides as_numbers.
  std::vector<std::uint32_t> as_distances;
  bool packs_values = false; // No parameter asks for an alignment of more than 8 bytes.
  // Not zero if dynamic shared memory is a static array of this size, and no parameter.
  std::size_t static_dynamic_bytes = 0;
  // NVIDIA's compiler is told what nvcc knows: how dynamic shared memory and __constant__ variables
  // are aligned, and that a thread's coordinates are plain numbers of 32 bits.
  bool is_for_nvidia = false;
  // On NVIDIA: the size of each __constant__ variable, if the kernel reads copies of them in the
  // constant bank. Their parameters are then unused numbers.
  std::vector<std::uint32_t> bank;
  bool leaves_bank = false; // On NVIDIA: even the program's own tables lie in global memory.
};

// The preamble, then the kernel under the name `entry`.
std::string whole_source(std::string_view entry, Form form, const BuildParameters& build = {});

// Short names for people: "nvidia", "active flag".
std::string_view name_of(Target target);
std::string_view name_of(Lowering lowering);

} // namespace cuport::module
