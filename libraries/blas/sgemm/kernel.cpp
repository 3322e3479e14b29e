#include "libraries/blas/sgemm/kernel.h"

#include "libraries/blas/embedded.h"

#include <algorithm>
#include <numeric>

namespace cuport::blas {
namespace {

// Keeps the stores of a transposed operand in different banks of local memory.
constexpr int kPadding = 4;

bool within(int value, int least, int most) { return value >= least && value <= most; }

bool is_multiple(int value, int unit, int most) {
  return within(value, unit, most) && value % unit == 0;
}

// Describes the kernel's Loader for one operand.
void define_loader(std::string& options, const std::string& name, const KernelConfig& config,
                   int tile, Access access) {
  const bool across = access.layout == Layout::Across;
  // cp.async cannot scatter a vector.
  const int width = access.wide && !(across && config.async) ? 4 : 1;
  const int vectors = (across ? config.tile_k : tile) / width;
  const int rows = across ? tile : config.tile_k;
  const int group = group_size_of(config);
  // Short rows of lanes give each item few rows, and so few addresses to keep. They still cover a
  // cache line, or across k a sector of one, and leave no item idle.
  const int most = std::gcd(vectors, group);
  int lanes = std::gcd(most, (across ? 8 : 32) / width);
  while (most % (2 * lanes) == 0 && group / lanes > rows) lanes *= 2;
  define(options, name + "_PITCH", across ? tile + kPadding : tile);
  define(options, name + "_WIDTH", width);
  define(options, name + "_LANES", lanes);
  define(options, name + "_RUNS", vectors / lanes);
  define(options, name + "_ROWS", divide_up(rows, group / lanes));
}

// For the layouts that need the most.
Index local_bytes_of(const KernelConfig& c) {
  if (c.direct) return 0;
  const int staged = c.stages * c.tile_k * (c.tile_m + c.tile_n + 2 * kPadding);
  const int tile = c.tile_m * c.tile_n;
  return Index{4} * std::max({staged, (c.slices - 1) * tile, tile / c.item_n});
}

} // namespace

bool is_valid_sgemm(const KernelConfig& c) {
  if (c.direct) {
    const KernelConfig plain = {1, c.tile_m, c.tile_n};
    return c == plain && is_multiple(c.tile_m, 16, 64) && within(c.tile_n, 1, 16);
  }
  if (!is_multiple(c.item_m, 4, 16) || !is_multiple(c.item_n, 4, 16) ||
      !is_power_of_two(c.lanes_m, 1, 32) || !is_power_of_two(c.slices, 1, 16) ||
      !is_power_of_two(c.tile_k, 2 * c.slices, 128))
    return false;
  const int steps = c.tile_k / c.slices;
  return is_multiple(c.tile_m, c.item_m * c.lanes_m, 256) &&
         is_multiple(c.tile_n, c.item_n * (32 / c.lanes_m), 256) && c.tile_k >= 4 && steps <= 32 &&
         c.item_m * c.item_n <= 192 && group_size_of(c) <= 512 && within(c.async, 0, 1) &&
         within(c.counts, 0, 1) && within(c.spread, 0, c.async) &&
         within(c.stages, 2, c.async ? 6 : 2) && within(c.order, 0, 3) &&
         within(c.fetch_step, 0, steps - 2) && (c.registers == 0 || within(c.registers, 32, 255));
}

bool fits_sgemm(const KernelConfig& config, const runtime::Capabilities& device) {
  if (config.async && device.nvidia_architecture < 80) return false;
  if (config.registers != 0 && !device.quirks.register_options) return false;
  const std::uint64_t local_limit = std::max(device.static_local_bytes, device.local_bytes);
  return static_cast<std::size_t>(group_size_of(config)) <= device.max_group_size &&
         static_cast<std::uint64_t>(local_bytes_of(config)) <= local_limit;
}

Program sgemm_program(const KernelConfig& config, Access a, Access b,
                      const runtime::Capabilities& device, bool only_flagged) {
  std::string options;
  define(options, "TILE_M", config.tile_m);
  define(options, "TILE_N", config.tile_n);
  define(options, "A_LAYOUT", static_cast<int>(a.layout));
  define(options, "B_LAYOUT", static_cast<int>(b.layout));
  if (config.direct) return {embedded::kDirect, options};

  define(options, "COUNTS", config.counts);
  define(options, "PTX", config.counts && device.nvidia_architecture != 0);
  define(options, "TILE_K", config.tile_k);
  define(options, "ITEM_M", config.item_m);
  define(options, "ITEM_N", config.item_n);
  define(options, "LANES_M", config.lanes_m);
  define(options, "SLICES", config.slices);
  define(options, "STAGES", config.stages);
  define(options, "ASYNC", config.async);
  define(options, "ORDER", config.order);
  define(options, "FETCH_STEP", config.fetch_step);
  define(options, "SPREAD", config.spread);
  define(options, "REGISTERS", config.registers);
  define(options, "GROUP_SIZE", group_size_of(config));
  define(options, "ONLY_FLAGGED", only_flagged);
  define_loader(options, "A", config, config.tile_m, a);
  define_loader(options, "B", config, config.tile_n, b);
  if (config.registers != 0) options += " -cl-nv-maxrregcount=" + std::to_string(config.registers);
  return {embedded::kTiled, options};
}

} // namespace cuport::blas
