// How long a WgmmaPlan takes, and so which one a call gets. Times are in microseconds and rates in
// bytes for each. They were fitted to 680 timings of halves and of the split method on an H100.
#include "libraries/blas/wgmma/plan.h"

#include <algorithm>
#include <cmath>

namespace cuport::blas {
namespace {

constexpr double kCall = 2.2, kLaunch = 6.2; // On the host, which may be the slower side.
constexpr double kStart = 6.1, kPackStart = 2.7, kFinishStart = 1.8;
constexpr double kStageForEachSum = 1.86e-5, kStageForEachLine = 8.9e-4;
constexpr double kTile = 0.36, kStoreRate = 5.1e4;   // Of one compute unit.
constexpr double kTurn = 0.85, kTurnForEachSlab = 1; // In which a part adds its sums to D.
constexpr double kCacheRate = 7.5e6, kFinishRate = 1.7e6;
constexpr double kAcrossRate = 1.46e6, kAlongRate = 1.31e6; // Of packing.

// Two limits that are near each other both tell.
double slower_of(double first, double second) {
  return std::sqrt(std::hypot(first * first, second * second));
}

} // namespace

double WgmmaPlan::estimate(const runtime::Capabilities& device) const {
  const Shape& shape = signature_.shape;
  const auto in_turn =
      static_cast<double>(divide_up(tiles() * config_.slices, std::max(device.compute_units, 1U)));
  const double sums = config_.tile_m * config_.tile_n, batch = signature_.batch;
  const double line_bytes = 128.0 * static_cast<double>(divide_up(shape.k, tile_k())) * batch;
  const double stage = (is_split() ? 1.5 : 1) *
                       std::max(kStageForEachSum * sums,
                                kStageForEachLine * (config_.tile_m + config_.tile_n) + 0.01);
  const double loaded = line_bytes * (1.0 * shape.m * tiles_n_ + 1.0 * shape.n * tiles_m_);
  const int sum_bytes = size_of(shape.type) == 2 && !leaves_parts() ? 2 : 4;
  double time = kStart + slower_of(in_turn * stage * part_k_ / tile_k(), loaded / kCacheRate) +
                in_turn * (kTile + sums * sum_bytes / kStoreRate);
  if (leaves_parts())
    time += kFinishStart + 4.0 * shape.m * shape.n * batch * config_.slices / kFinishRate;
  else
    time += (config_.slices - 1) * (kTurn + kTurnForEachSlab * config_.tile_m / 64);
  const bool packs = a_.is_packed() || b_.is_packed();
  if (packs) time += kPackStart;
  for (const Source& source : {a_, b_})
    if (source.is_packed())
      time += line_bytes * source.lines / (source.is_across ? kAcrossRate : kAlongRate);
  return std::max(time, kCall + kLaunch * (1 + packs + leaves_parts()));
}

std::vector<KernelConfig> wgmma_configs(const Signature& call,
                                        const runtime::Capabilities& device) {
  constexpr std::pair<int, int> kTiles[] = {
      {256, 128}, {192, 128}, {128, 128}, {128, 64}, {64, 64}};
  std::vector<std::pair<double, KernelConfig>> timed;
  for (const auto& [m, n] : kTiles) {
    const Index tiles = divide_up(call.shape.m, m) * divide_up(call.shape.n, n) * call.batch;
    std::optional<std::pair<double, KernelConfig>> best;
    for (const int slices : {1, 2, 3, 4, 6, 8, 12, 16, 32, kMostSlices}) {
      const KernelConfig config = wgmma_config(m, n, slices);
      if (!fits_wgmma(config, call.shape.type, device)) break;
      if (slices > 1 && tiles * slices > Index{3} * device.compute_units) break;
      const WgmmaPlan plan(config, call, device);
      const double time = plan.estimate(device);
      if (plan.is_within_limit() && (!best || time < best->first)) best = {time, config};
    }
    if (best) timed.push_back(*best);
  }
  // Where the host is the limit, the smallest tile has the most to spare.
  std::ranges::reverse(timed);
  std::ranges::stable_sort(timed, {}, &std::pair<double, KernelConfig>::first);
  std::vector<KernelConfig> configs(timed.size());
  std::ranges::transform(timed, configs.begin(), &std::pair<double, KernelConfig>::second);
  return configs;
}

} // namespace cuport::blas
