#include "libraries/blas/typed/kernel.h"

#include "libraries/blas/embedded.h"

#include <algorithm>

namespace cuport::blas {

bool is_valid_typed(const KernelConfig& c) {
  if (c.vector) {
    const KernelConfig bare = {.tile_k = c.tile_k,
                               .lanes_m = c.lanes_m,
                               .slices = c.slices,
                               .vector = 1,
                               .counts = c.counts == 1};
    return c == bare && is_power_of_two(c.lanes_m, 1, 512) && is_power_of_two(c.slices, 1, 512) &&
           c.lanes_m * c.slices <= 512 && is_power_of_two(c.tile_k, 1, 16);
  }
  KernelConfig bare = {0, c.tile_m, c.tile_n, c.tile_k, c.item_m, c.item_n};
  bare.stages = c.stages;
  bare.async = c.matrix == 1 && c.async == 1;
  (c.matrix ? bare.matrix : bare.plain) = 1;
  return c == bare && is_power_of_two(c.item_m, 16, 128) && is_power_of_two(c.item_n, 16, 128) &&
         is_power_of_two(c.tile_m, c.item_m, 256) && is_power_of_two(c.tile_n, c.item_n, 256) &&
         is_power_of_two(c.tile_k, 2, 256) && c.stages >= (c.async ? 2 : 1) &&
         c.stages <= (c.async ? 6 : 2);
}

bool fits_typed(const KernelConfig& config, Type type, const runtime::Capabilities& device) {
  if (type == Type::Double && !device.doubles) return false;
  if (config.matrix && !has_matrix_units(type, device)) return false;
  if (config.async && device.nvidia_architecture < 80) return false;
  const std::uint64_t local_limit = std::max(device.static_local_bytes, device.local_bytes);
  for (int transposes = 0; transposes < 4; ++transposes) {
    const Shape shape = {1, 1, 1, transposes % 2 == 1, transposes >= 2, type};
    const TypedKernel kernel(config, {shape, 1, true, true, true}, device);
    const int group = kernel.group_size(), unit = per_vector(type);
    if (static_cast<std::size_t>(group) > device.max_group_size ||
        static_cast<std::uint64_t>(kernel.local_bytes()) > local_limit)
      return false;
    if (config.vector) continue;
    // A stage is whole steps, and a row of its vectors is no longer than the group.
    const int least_bytes = kernel.instruction().step_bytes(type) * (config.async ? 2 : 1);
    if (config.tile_k * size_of(type) < std::max(least_bytes, 16) ||
        std::max({config.tile_m, config.tile_n, config.tile_k}) > group * unit)
      return false;
  }
  return true;
}

TypedKernel::TypedKernel(const KernelConfig& config, const Signature& call,
                         const runtime::Capabilities& device)
    : config_(config), type_(call.shape.type),
      instruction_(config.matrix ? matrix_instruction(type_, device) : Instruction()),
      a_(staging_of(call.shape.transpose_a, call.wide_a, config.tile_m)),
      b_(staging_of(!call.shape.transpose_b, call.wide_b, config.tile_n)) {
  if (config.vector) {
    const int side_by_side = config.lanes_m * (a_.is_wide ? per_vector(type_) : 1);
    config_.tile_m = a_.is_across ? config.slices : side_by_side;
    config_.tile_n = 1;
    config_.tile_k = config.tile_k * (a_.is_across ? side_by_side : config.slices);
  } else if (config.async && !(a_.is_wide && b_.is_wide && a_.bundle * b_.bundle == 1)) {
    // cp.async neither gathers nor weaves.
    config_.async = 0;
    config_.stages = 2;
  }
  unroll_ = config.tile_k;
  is_nvidia_ = device.nvidia_architecture != 0;
}

// The padding at the end of each row puts the words of one fragment in different banks.
TypedKernel::Staging TypedKernel::staging_of(bool is_across, bool is_wide, int tile) const {
  const int unit = per_vector(type_);
  const bool is_mma = instruction_.kind == Instruction::Mma;
  if (is_across) {
    const int pitch = config_.tile_k / unit + (is_mma && type_ == Type::Double ? 2 : 1);
    return {true, is_wide, 1, pitch, tile * pitch};
  }
  const bool is_transposed_later = is_mma && size_of(type_) == 2;
  const int bundle = is_transposed_later ? 1 : std::max(4 / size_of(type_), 1);
  const int pitch = tile / unit * bundle + (is_mma && !is_transposed_later ? 2 : 1);
  return {false, is_wide, bundle, pitch, config_.tile_k / bundle * pitch};
}

int TypedKernel::group_size() const {
  if (config_.vector) return config_.lanes_m * config_.slices;
  return tile_m() / config_.item_m * (tile_n() / config_.item_n) * instruction_.lanes();
}

Index TypedKernel::local_bytes() const {
  const Index sum = size_of(sum_type(type_));
  if (config_.vector) return sum * (group_size() * per_vector(type_) + config_.counts);
  const Index slab = sum * (tile_n() / config_.item_n) * 16 * (tile_m() + 4);
  return std::max(Index{16} * config_.stages * (a_.vectors + b_.vectors), slab);
}

Program TypedKernel::program() const {
  std::string options;
  define(options, "TYPE", static_cast<int>(type_));
  for (const auto& [name, staging] : {std::pair{std::string("A"), a_}, {"B", b_}}) {
    define(options, name + "_ACROSS", staging.is_across);
    define(options, name + "_WIDE", staging.is_wide);
    if (config_.vector) continue;
    define(options, name + "_BUNDLE", staging.bundle);
    define(options, name + "_PITCH", staging.pitch);
    define(options, name + "_VECTORS", staging.vectors);
  }
  if (config_.vector) {
    define(options, "LANES", config_.lanes_m);
    define(options, "SLICES", config_.slices);
    define(options, "UNROLL", unroll_);
    define(options, "COUNTS", config_.counts);
    define(options, "PTX", config_.counts && is_nvidia_);
    return {embedded::kTypedVector, options};
  }
  define(options, "INSTRUCTION", instruction_.kind);
  define(options, "GENERATION", instruction_.generation);
  define(options, "TILE_M", tile_m());
  define(options, "TILE_N", tile_n());
  define(options, "TILE_K", tile_k());
  define(options, "WARP_M", config_.item_m);
  define(options, "WARP_N", config_.item_n);
  define(options, "STAGES", config_.stages);
  define(options, "ASYNC", config_.async);
  define(options, "GROUP_SIZE", group_size());
  define(options, "LOCAL_VECTORS", local_bytes() / 16);
  return {embedded::kTypedTiled, options};
}

Program around_program(Type type) {
  Program program = {embedded::kTypedAround};
  define(program.options, "TYPE", static_cast<int>(type));
  return program;
}

} // namespace cuport::blas
